"""What chance alone would give, and whether a count is beyond it. All analyses share this one model."""
