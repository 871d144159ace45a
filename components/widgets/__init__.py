"""The widgets that pages share. Each only shows and edits the study's settings."""
