"""A visit's copy in the browser, and how a new session takes it up."""
