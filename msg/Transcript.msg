# A sentence that speech_node has heard, with the time of each word.

# The stamp is when the sentence was sent, on the nodes' clock.
std_msgs/Header header
string text
# It was said while the robot spoke, so only a "stop" counts.
bool muted

# Each with the space before it, so that together they give the text.
string[] words
# Seconds from the stamp, and so negative.
float32[] word_starts
float32[] word_ends
