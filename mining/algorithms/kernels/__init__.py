"""What the algorithms share: their input, their output, and the structures and instructions between."""
