# DBNet's published training, with VGG-16. Its values are the defaults: see docs/guides/training.md.
model: dbnet
schedule:
  workers: 4
