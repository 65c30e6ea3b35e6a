"""Trains DBNet."""
