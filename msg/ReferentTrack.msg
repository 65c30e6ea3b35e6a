# Where the referent of the latest answer is in one camera frame.

# It is not known where it is. It may yet be found again.
uint8 LOST=0
# It is in this image.
uint8 SEEN=1
# It is hidden or out of view, and this is where it should be.
uint8 PREDICTED=2

# The stamp of the image, and the frame of the position: `target_frame`, or else the camera's.
std_msgs/Header header
# The optical frame of the image.
string camera_frame

# The referent's `track_id`.
uint64 id
# The id of the answer that began the track, and its status: RESOLVED or AMBIGUOUS of ReferentBox.
uint64 answer_id
uint8 answer_status
string label

uint8 state
# Why it is not seen, or lacks a position.
string detail
# How like the referent this image's box looks, from 0 to 1. It is not a probability.
float32 likeness
# The stamp of the last image in which it was seen.
builtin_interfaces/Time last_seen

uint32 image_width
uint32 image_height
# Pixels of the image. A predicted box may lie outside it. Valid only if has_box.
bool has_box
float32 x_min
float32 y_min
float32 x_max
float32 y_max

# Metres. Valid only if has_position.
bool has_position
geometry_msgs/Point position
geometry_msgs/Vector3 position_stddev

diagnostic_msgs/KeyValue[] extra
