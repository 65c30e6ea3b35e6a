"""`cape train`: one engine, and a task for each kind of model."""
