# One package stands in for both forks. This is ros-drivers' message.
uint8[] data
