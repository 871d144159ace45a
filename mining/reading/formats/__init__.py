"""The first step: from the bytes of any format, or from a frame, to a `Table` of text."""
