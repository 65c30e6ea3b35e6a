"""Ways to run a network faster than eager PyTorch does."""
