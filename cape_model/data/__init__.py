"""Readers of manifests, bags and camera messages."""
