"""Adversarial training at many δ at once, for p = 2 and p = ∞. Arrays here have a row for each δ."""
