"""Measures whole answers: their doubt, their questions and the second look."""
