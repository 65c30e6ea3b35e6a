# Of mgonzs13's fork, whose own AudioData and AudioInfo are here Samples and Format.
std_msgs/Header header
Audio audio
