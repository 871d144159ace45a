"""The second step: what cells stand for, as numbers, times, names and lines of items."""
