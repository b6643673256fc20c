"""The one path from arrays to a fitted model: check, centre and scale, choose the strength, solve, certify."""
