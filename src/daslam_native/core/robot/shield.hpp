// The last check on a velocity before it reaches the wheels.
#pragma once

#include "robot/near_obstacles.hpp"
#include "robot/robot_model.hpp"

namespace daslam {

inline constexpr double kShieldMargin = 0.012;  // m, all round the footprint

// How far around the robot the shield and the navigator need to see.
double obstacle_reach(const RobotModel& robot);

// Lowers the forward or reverse speed until the robot can stop short of every obstacle. It never
// steers: the turn rate passes unchanged, since a round footprint can always turn on the spot.
// A command that is not finite becomes a stop.
Velocity shield(const Velocity& command, const RobotModel& robot, const NearObstacles& obstacles);

}  // namespace daslam
