# A figure whose input has not arrived is NaN.

# The marginal of daslam's own pose graph. It grows with drift, and falls at a loop closure.
string GRAPH_MARGINAL = "graph_marginal"
# Whatever the pose topic carries. slam_toolbox's is the spread of one scan match, which does neither.
string POSE_TOPIC = "pose_topic"

std_msgs/Header header

string covariance_source
float64 d_optimality            # the geometric mean of the eigenvalues over x, y and yaw
float64 pose_entropy            # nats

float64 map_entropy             # bits; an unknown cell holds one
float64 known_area              # m^2
float64 estimated_completeness  # from the map alone; 1 when no reachable frontier is left
float64 completeness            # the share of the reference map's floor that is known
uint32 map_revision             # counts the times that the map's figures were worked out
