"""The pieces of the Report page."""
