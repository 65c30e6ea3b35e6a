"""Trains the paper's networks."""
