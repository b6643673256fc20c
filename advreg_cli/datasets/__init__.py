"""Data models, one to a file: how to draw a training set, and how to score a fit of it."""
