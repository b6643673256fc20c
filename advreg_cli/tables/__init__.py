"""A user’s own table: reading it, fitting it, and attacking the saved model."""
