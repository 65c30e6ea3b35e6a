# The answer to one transcript. Check the status before using the box.

# Nothing in the image fits.
uint8 NOT_FOUND=0
# The speaker asked for `referent`, and all that they said of it was checked.
uint8 RESOLVED=1
# `referent` is the best guess. Ask before acting on it.
uint8 AMBIGUOUS=2
# There is no recent camera frame.
uint8 NO_IMAGE=3
# The transcript asks for no object, or is beyond a limit.
uint8 REJECTED=4
# Something failed; `detail` says what.
uint8 ERROR=5

# The bits of `missing`.
uint8 MISSING_POINTING=1
uint8 MISSING_WORDS=2
uint8 MISSING_SCORER=4
uint8 MISSING_DEPTH=8

# Stamp and frame of the image that the box lies in. Empty if no image was used.
std_msgs/Header header
# Counts requests from 1, since the node started.
uint64 id
uint8 status
# Why, in words.
string detail
# What the answer was made without.
uint8 missing

string transcript
# When the transcript arrived, on the nodes' clock.
builtin_interfaces/Time transcript_stamp

uint32 image_width
uint32 image_height
# Valid only if the status is RESOLVED or AMBIGUOUS.
Candidate referent
# Other objects, the most confident first.
Candidate[] alternatives
Pointing pointing

# The detector and the ensemble strategy that made this answer.
string detector
string ensemble
# Seconds from the transcript's arrival to this message.
float32 latency
# Holds `act`, and may hold `follows`, `question`, `options` and `showing`. For a thing in another
# view than the point: `seen_ago`, `point_stamp` and `point`. For one that may be out of the
# picture: `point_leaves`.
diagnostic_msgs/KeyValue[] extra
