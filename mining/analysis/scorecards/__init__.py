"""How each item performs."""
