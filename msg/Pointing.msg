# A pointing gesture in one image.

# The person's own left and right.
uint8 ARM_UNKNOWN=0
uint8 ARM_LEFT=1
uint8 ARM_RIGHT=2

# Stamp and frame of the image.
std_msgs/Header header

# The fields below are valid only if an arm is out.
bool is_pointing
# How much the pose looks like a point, from 0 to 1.
float32 confidence
uint32 person_id
uint8 arm

# Pixels of the source image; z is 0. NaN for a keypoint that is not known.
geometry_msgs/Point eye
geometry_msgs/Point elbow
geometry_msgs/Point wrist
geometry_msgs/Point fingertip

# From when to when the arm was steady, on the nodes' clock. Zero while it is still moving.
builtin_interfaces/Time held_from
builtin_interfaces/Time held_until

# The ray in 3D: metres and a unit vector, in the header's frame. Valid only if has_ray.
bool has_ray
geometry_msgs/Point ray_origin
geometry_msgs/Vector3 ray_direction
