"""How numbers, periods and rules are put into words."""
