"""Region scorers: how well a box fits a sentence."""
