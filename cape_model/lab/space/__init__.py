"""Measures positions, masks, tracks and the checks on depth."""
