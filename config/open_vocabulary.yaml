# For a GPU: a larger detector that takes any noun, under the same pair, scorer and ensemble.
ensemble: cape
detector:
  # Or google/owlv2-base-patch16-ensemble.
  model: IDEA-Research/grounding-dino-tiny
