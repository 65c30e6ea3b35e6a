"""Detectors: from an image, a gesture and a sentence to two ranked lists of boxes."""
