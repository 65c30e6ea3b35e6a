"""`python -m cape_model` is the `cape` command, in the form that torchrun needs."""

from cape_model.cli.main import main

if __name__ == "__main__":
    main()
