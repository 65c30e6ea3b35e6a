"""Boxes and gestures in 3D."""
