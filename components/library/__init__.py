"""The Library page: what a person has kept, and what they can do with it."""
