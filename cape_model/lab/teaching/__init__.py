"""Fits and measures the likeness of taught things."""
