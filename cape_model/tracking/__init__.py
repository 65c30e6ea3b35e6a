"""Follows a referent from the image of its answer up to now."""
