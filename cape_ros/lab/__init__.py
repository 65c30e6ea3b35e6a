"""Measures the real nodes: their latency, and a long run."""
