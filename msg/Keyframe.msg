# What the pose node saw in one frame, for the referent and overlay nodes.

# When the frame was taken, on the nodes' clock. The camera's own stamp is in pointing.header.
builtin_interfaces/Time time
Pointing pointing
uint32 image_width
uint32 image_height

# The camera's message as it came: one of the two, or neither in most keyframes.
sensor_msgs/Image[<=1] image
sensor_msgs/CompressedImage[<=1] compressed_image

diagnostic_msgs/KeyValue[] extra
