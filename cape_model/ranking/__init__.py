"""From objects and their cues to a belief, and from a belief to a status."""
