#include "robot/follower.hpp"

#include "robot/shield.hpp"

namespace daslam {
namespace {

constexpr double kLookAheads[] = {0.8, 0.55, 0.35, 0.2};  // m along the path
// Beyond the footprint. A narrower one is used only when no wider one gets through.
constexpr double kMargins[] = {0.08, 0.04, kShieldMargin + 0.003};
constexpr double kTurnGain = 3;       // rad/s per rad
constexpr double kFastestTurn = 1.5;  // rad/s; a real lidar's sweep smears beyond this
constexpr double kTurnOnSpot = 0.7;   // rad off course

struct Aim {
  double heading;  // in the robot's frame
  double margin;
};

bool is_straight_run(const Terrain& terrain, const Point& from, const Point& to) {
  const int steps = static_cast<int>((to - from).norm() / terrain.frame().resolution);
  // The robot's own cell and the next may be tighter than the planner likes.
  for (int step = 2; step < steps; ++step)
    if (!terrain.passable().has(terrain.frame().cell_at(from + (to - from) * step / steps)))
      return false;
  return true;
}

std::optional<Aim> choose_aim(const Path& path, std::size_t next, Belief& belief) {
  const Pose pose = belief.pose();
  const Terrain& terrain = belief.terrain();
  const auto point_after = [&](double metres) {
    const auto cells = static_cast<std::size_t>(metres / terrain.frame().resolution);
    return path.points[std::min(next + cells, path.points.size() - 1)];
  };
  const auto heading_to = [&](const Point& target) {
    return wrap_angle(std::atan2(target.y() - pose.y, target.x() - pose.x) - pose.yaw);
  };
  const auto is_clear = [&](double heading, double margin, double distance) {
    return belief.near_obstacles().free_distance(heading, belief.robot().radius + margin) >=
           distance;
  };

  for (const double margin : kMargins)
    for (const double look_ahead : kLookAheads) {
      const Point target = point_after(look_ahead);
      const double heading = heading_to(target);
      if (is_clear(heading, margin, (target - pose.position()).norm()) &&
          is_straight_run(terrain, pose.position(), target))
        return Aim{heading, margin};
    }
  // The map and the scan disagree by a little: feel for a way that leads roughly along the path.
  const double wanted = heading_to(point_after(0.2)), margin = kMargins[2];
  for (int swerve = 0; swerve <= 10; ++swerve)
    for (const int side : {1, -1})
      if (const double heading = wanted + 0.15 * swerve * side; is_clear(heading, margin, 0.1))
        return Aim{wrap_angle(heading), margin};
  return std::nullopt;
}

}  // namespace

Velocity follow(const Path& path, std::size_t next, Belief& belief) {
  const std::optional<Aim> aim = choose_aim(path, next, belief);
  if (!aim) return {};
  const RobotModel& robot = belief.robot();
  const double off_course = std::abs(aim->heading);
  const double turn = std::min(
      {kTurnGain * off_course, kFastestTurn, std::sqrt(robot.max_turn_acceleration * off_course)});
  const double tolerance = aim->margin == kMargins[0] ? kTurnOnSpot : kTurnOnSpot / 2;
  const double to_go = (path.points.back() - belief.pose().position()).norm();
  const double speed = std::min(robot.max_speed, std::sqrt(robot.max_acceleration * to_go)) *
                       std::max(1 - square(off_course / tolerance), 0.0);
  return robot.limited({speed, std::copysign(turn, aim->heading)});
}

}  // namespace daslam
