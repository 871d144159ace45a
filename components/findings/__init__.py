"""The pieces of the Findings page."""
