"""The recent past: frames with their points, depth and camera pose, and the looks at them."""
