# For a GPU: a larger detector that takes any noun, with CLIP and the paper's ensemble.
ensemble: cape
detector:
  # Or google/owlv2-base-patch16-ensemble.
  model: IDEA-Research/grounding-dino-tiny
