"""The third step: settling the layout and each column's role in a `Plan`."""
