"""DBNet (Zhang et al., CVPR 2017): whether a region fits a phrase, as a yes or a no."""
