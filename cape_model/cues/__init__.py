"""Evidence about each object: a column of numbers a cue."""
