"""The commands of `cape bench` and `cape fit`."""
