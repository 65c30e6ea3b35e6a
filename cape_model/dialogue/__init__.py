"""The short conversation that settles a request."""
