"""The `cape` command, one module a subcommand."""
