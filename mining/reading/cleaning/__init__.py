"""The last step: applying a `Plan`, and pointing out what the user may want to leave out."""
