"""ROS data without ROS: images, depth, transcripts and bags."""
