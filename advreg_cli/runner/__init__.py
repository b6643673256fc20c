"""Experiments in, stored results out: plan, execute, cache, assemble."""
