# One thing or place that a sentence refers to. Check the status before using it.

uint8 ROLE_TARGET=0
uint8 ROLE_DESTINATION=1
# Of a question, remark, prohibition or naming. Nobody has asked for it, whatever its status.
uint8 ROLE_MENTIONED=2

uint8 KIND_OBJECT=0
uint8 KIND_PLACE=1

# As in ReferentBox.
uint8 NOT_FOUND=0
uint8 RESOLVED=1
uint8 AMBIGUOUS=2

# The stamp of the image that it was seen in, and the frame of every field below that is in metres:
# `target_frame`, or the camera's if that is not set. Two referents may come from two images.
std_msgs/Header header
# The optical frame of that image.
string camera_frame

uint8 role
uint8 kind
# Which of the sentence's mentions this is, from 0. The members of a set share one.
uint32 mention
# What the speaker called it. Empty for "that one".
string words
uint8 status
# Why it is unsure, or lacks a position.
string detail
# From 0 to 1.
float32 confidence

# The box, as in ReferentBox: its own `position` is in `camera_frame`. Valid only if has_box.
bool has_box
Candidate candidate
# Other objects that the mention may mean, the most confident first.
Candidate[] alternatives

# The median of an object's visible points, or the spot of a place. Valid only if has_position.
bool has_position
geometry_msgs/Point position
geometry_msgs/Vector3 position_stddev
# 3 by 3, row by row.
float64[9] position_covariance

# An oriented box around the visible points. Valid only if has_cuboid.
bool has_cuboid
geometry_msgs/Pose cuboid_pose
geometry_msgs/Vector3 cuboid_size
geometry_msgs/Vector3 cuboid_size_stddev
# The position and the cuboid come from the object's mask, and not from its box alone.
bool from_mask

# The pointing ray: metres and a unit vector. Valid only if has_ray.
bool has_ray
geometry_msgs/Point ray_origin
geometry_msgs/Vector3 ray_direction

# Its id on referent_track. 0 if it is not the one that is followed.
uint64 track_id

# May hold `seen_ago`: seconds since its image, if that is not the sentence's own.
diagnostic_msgs/KeyValue[] extra
