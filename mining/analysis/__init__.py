"""What is learnt from baskets and rules. No package here imports anything, so that `--help` stays quick."""
