"""Adversarial training at many δ at once. Arrays here have a row for each δ."""
