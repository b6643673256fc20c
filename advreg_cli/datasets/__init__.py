"""Data models, one to a file, and their shared parts: how to draw a training set, and how to score a fit of it."""
