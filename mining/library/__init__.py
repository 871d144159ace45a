"""The data that studies are about, and the library in which both are kept."""
