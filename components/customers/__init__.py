"""The pieces of the Customers page."""
