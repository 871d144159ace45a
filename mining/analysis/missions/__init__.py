"""The kinds of trip that baskets belong to."""
