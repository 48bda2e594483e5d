# A stand-in with only the fields that the bridge uses. A robot has XBot2's own definition.
std_msgs/Header header
string[] name
float32[] link_position
float32[] effort
