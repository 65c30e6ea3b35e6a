"""Events in, and exactly one answer out for each sentence."""
