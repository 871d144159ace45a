"""Who comes back, for what and when."""
