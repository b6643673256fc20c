"""Estimators as configs name them, one to a file: their keys, their fit and their theory."""
