"""The pieces of the Rules page."""
