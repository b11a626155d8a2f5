"""What the app chooses for a user, and the ready choices that it offers."""
