# The CAPE paper's training. Its values are the defaults of every setting: see docs/guides/training.md.
# Its figures need MDETR's weights: --set start_from=pretrained_resnet101_checkpoint.pth
model: dual_detectors
schedule:
  workers: 4
