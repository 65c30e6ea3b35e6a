# A box that may be the object meant.

# Which pointing line favoured this box. NONE: nobody pointed.
uint8 LINE_NONE=0
uint8 LINE_H2F=1
uint8 LINE_W2F=2
uint8 LINE_BOTH=3

# Pixels of the source image.
float32 x_min
float32 y_min
float32 x_max
float32 y_max

string label
# From 0 to 1.
float32 confidence
uint8 line

# What went into the confidence. NaN for a score that played no part.
float32 detector_score
float32 pointing_score
float32 scorer_score

# The object's outline in pixels. It may be empty.
geometry_msgs/Polygon outline

# Metres, in the frame of the answer's header. Valid only if has_position.
bool has_position
geometry_msgs/Point position
geometry_msgs/Vector3 size
geometry_msgs/Vector3 position_stddev
