"""Pictures: an answer over its image, and the drawn scene of the demo."""
