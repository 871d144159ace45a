"""What to do about a finding, and what that is worth."""
