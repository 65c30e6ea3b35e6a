"""How people aim, from keypoints alone."""
