"""What to suggest for a cart, and how often each way of doing so is right."""
