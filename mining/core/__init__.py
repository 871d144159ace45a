"""What every part of the engine builds on: jobs, kernels, ragged rows, results and options."""
