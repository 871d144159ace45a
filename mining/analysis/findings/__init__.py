"""The few associations that hold up: `survey` tests, `shortlist` chooses, `cards` words."""
