"""Measures latency, start-up and memory."""
