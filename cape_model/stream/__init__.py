"""Frames and transcripts over time: what the nodes and bag replay share."""
