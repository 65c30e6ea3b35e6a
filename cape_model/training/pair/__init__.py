"""Trains the shipped pair, and fits the belief and the ensemble over it."""
