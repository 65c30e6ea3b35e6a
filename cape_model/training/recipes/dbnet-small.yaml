# DBNet for a CPU and a few hundred photos. The visual path is frozen, and runs once for each region.
model: dbnet
test_share: 0.15
validation_share: 0.15
min_steps: 120
network:
  backbone: resnet50.a1_in1k
  image_size: 480
  # An average suits a last stage that cannot adapt. It then works on 3 x 3 cells a region.
  pooling: align
  pool_size: 6
  normalise_regions: true
  text_width: 64
proposals:
  second_model: ""
  image_size: 480
  # The rest of DETR's 100 are mostly parts of objects, which the labels never teach it to refuse.
  count: 60
sampling:
  other_phrases: 20
optimisation:
  joint_from: 1
  remainder_rate: 3.0e-4
  weight_decay: 5.0e-3
schedule:
  epochs: 10
  batch_size: 8
  ema_decay: 0.99
  checkpoint_every: 200
  validate_every: 200
