#include "robot/shield.hpp"

namespace daslam {
namespace {

constexpr double kReaction = 2 * kStepSeconds;  // s from sensing to braking
constexpr double kStoppingGap = 0.015;          // m

double stopping_distance(double speed, const RobotModel& robot) {
  return kStoppingGap + speed * kReaction + square(speed) / (2 * robot.max_acceleration);
}

}  // namespace

double obstacle_reach(const RobotModel& robot) {
  return 2 * robot.radius + std::max(0.8, stopping_distance(robot.max_speed, robot) + 0.3);
}

Velocity shield(const Velocity& command, const RobotModel& robot, const NearObstacles& obstacles) {
  if (!std::isfinite(command.linear) || !std::isfinite(command.angular)) return {};
  const Velocity wanted = robot.limited(command);
  if (wanted.linear == 0) return wanted;
  // The arc until standstill is short, so its first direction and its chord stand in for it.
  const double heading = wanted.linear > 0 ? 0 : kPi;
  const double seconds = kReaction + std::abs(wanted.linear) / (2 * robot.max_acceleration);
  const double radius = robot.radius + kShieldMargin;
  const double room =
      std::min(obstacles.free_distance(heading, radius),
               obstacles.free_distance(heading + wanted.angular * seconds / 2, radius));
  if (room >= stopping_distance(std::abs(wanted.linear), robot)) return wanted;
  const double lag = robot.max_acceleration * kReaction;
  const double safe =
      std::sqrt(lag * lag + 2 * robot.max_acceleration * std::max(room - kStoppingGap, 0.0)) - lag;
  return {std::copysign(std::max(safe, 0.0), wanted.linear), wanted.angular};
}

}  // namespace daslam
