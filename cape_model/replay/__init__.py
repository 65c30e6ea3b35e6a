"""`cape replay`: a recording through the pipeline of the nodes, with no ROS."""
