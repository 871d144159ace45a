"""Every claim of significance, tried on real data from which the effect has been removed; then its power."""
