"""The lessons' sections. Each is a fragment, so a drag reruns only its own."""
