"""The parser's training sentences, its fitting and its bench."""
