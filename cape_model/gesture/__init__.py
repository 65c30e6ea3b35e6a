"""Who points, where, and for how long."""
