"""Fits what a point looks like, and where it aims."""
