# For a CPU or a robot's GPU. Both encoders are frozen, so their features are computed once, and
# one copy of them serves both lines.
model: dual_detectors
start_from: facebook/detr-resnet-50
validation_share: 0.03
network:
  image_encoder: resnet50
  freeze_image_encoder: true
  freeze_text_encoder: true
  image_size: 384
  sigma: 16
  # Half the work of a ResNet-18 for each sample, and the heat lies on the object's own tokens.
  injection: feature
  # A short run keeps DETR's queries and classes, and reads the heat in each box directly.
  object_queries: 100
  prior_classes: 92
  dropout: 0
augmentation:
  flip: false
  keypoint_jitter: 0.01
  gesture_dropout: 0.03
losses:
  # These start from random heads. At the paper's weights they would drown the choice of the box.
  centre: 1
  gesture: 0.5
  contrastive: 0.1
learning_rates:
  transformer: 2.0e-5
  new: 3.0e-4
schedule:
  epochs: 3
  batch_size: 8
  checkpoint_every: 50
  validate_every: 50
