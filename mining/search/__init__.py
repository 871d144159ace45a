"""What lies between an algorithm and a result: constraints, budget, order, and splitting into rules."""
