"""What kinds of customers buy more and less of."""
