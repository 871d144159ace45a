"""Whether a promotion or a move worked."""
