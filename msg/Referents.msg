# All that one transcript refers to. There is one for each ReferentBox, with the same id.

# What the transcript does.
uint8 ACT_NONE=0
uint8 ACT_REQUEST=1
uint8 ACT_QUESTION=2
uint8 ACT_CORRECTION=3
uint8 ACT_CONFIRM=4
uint8 ACT_CANCEL=5
uint8 ACT_REMARK=6
uint8 ACT_PROHIBITION=7
uint8 ACT_TEACH=8

# The stamp of the ReferentBox's image, and `target_frame`, or the camera's if that is not set.
std_msgs/Header header
uint64 id
uint8 act
# The id of the earlier answer that this one settles or corrects, or 0.
uint64 follows

# Those of the ReferentBox. Each referent has a status of its own.
uint8 status
string detail
uint8 missing

string transcript
# When the transcript arrived, on the nodes' clock.
builtin_interfaces/Time transcript_stamp
# An ISO 639-1 code. Empty if the transcript was not read.
string language
# What the robot might ask to settle a doubt. It may be empty.
string question

uint32 image_width
uint32 image_height
# In the order in which they were spoken of.
Referent[] referents

# May hold `verb`: the spoken words that say what to do. And `seen_ago` and `point_leaves`,
# as in a ReferentBox.
diagnostic_msgs/KeyValue[] extra
