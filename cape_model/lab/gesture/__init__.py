"""Fits and measures the arm classifier and the 3D ray."""
