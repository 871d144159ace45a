"""Families of items that are bought as a set."""
