"""The user's own things, which are known by a few pictures and not by training."""
