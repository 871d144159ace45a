"""The data that studies are about."""
