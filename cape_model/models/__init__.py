"""The networks, a file or a folder each."""
