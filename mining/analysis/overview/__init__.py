"""The first things to know about baskets: their totals, their items and when they are rung up."""
