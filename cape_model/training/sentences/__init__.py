"""The parser's training sentences, and its fitting."""
