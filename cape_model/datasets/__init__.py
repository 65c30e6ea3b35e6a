"""Manifests and training sets."""
