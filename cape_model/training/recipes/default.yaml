# The shipped pair. `cape_model/training/pair/recipe.py` has every setting and its default.
model: object_pair
