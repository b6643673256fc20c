"""Stored results in, figures out. No figure has code of its own."""
