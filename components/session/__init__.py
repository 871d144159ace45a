"""One person's visit: their data, their settings and the address that reopens them."""
