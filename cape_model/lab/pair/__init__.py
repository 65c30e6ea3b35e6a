"""Makes the shipped pair from the public data."""
