#include "robot/navigator.hpp"

#include <utility>

#include "robot/follower.hpp"

namespace daslam {
namespace {

constexpr double kGoalTolerance = 0.05;  // m from the goal to the path's end, if it can be had
constexpr double kWallTolerance = 0.25;  // m, for a goal that is too near a wall
constexpr double kArrived = 0.06;        // m from the path's end
constexpr double kStrayed = 0.5;         // m from the path
constexpr double kFrontierReach = 0.12;  // m
constexpr double kLookSeconds = 0.7;     // at a frontier that is still there: to stop, and scan
constexpr double kStuckSeconds = 5;      // beyond the time of half a turn
constexpr int kMostTimesStuck = 3;

}  // namespace

Navigator::Navigator(const Goal& goal) : goal_(goal) {
  require_sane({goal.position.x(), goal.position.y(), 0});
  require(goal.max_distance > 0, "a goal's max_distance must be positive");
}

Velocity Navigator::drive(Belief& belief) {
  if (status_ == GoalStatus::kDriving && belief.retreat() != 0) {
    has_bumped_ = true;
    return {belief.retreat(), 0};
  }
  if (std::exchange(has_bumped_, false)) status_ = GoalStatus::kInterrupted;
  if (status_ == GoalStatus::kDriving) status_ = update(belief);
  return status_ == GoalStatus::kDriving && !arrival_time_ ? follow(path_, next_, belief)
                                                           : Velocity{};
}

GoalStatus Navigator::update(Belief& belief) {
  const Point position = belief.pose().position();
  const double time = belief.time();
  const Terrain& terrain = belief.terrain();
  const RobotModel& robot = belief.robot();
  if (!last_position_) {
    if (!replan(belief)) return GoalStatus::kUnreachable;
    // However often the map changes its mind, a drive ends.
    deadline_ = time + 60 + 5 * path_.length() / robot.max_speed;
  }
  driven_ += (position - last_position_.value_or(position)).norm();
  last_position_ = position;

  if (std::exchange(terrain_revision_, belief.terrain_revision()) != belief.terrain_revision()) {
    if (goal_.is_frontier && !is_beside_frontier(terrain)) return GoalStatus::kObsolete;
    if (goal_.least_gain > 0 && belief.view_from(goal_.position).gain < goal_.least_gain)
      return GoalStatus::kObsolete;
    if (!is_path_open(terrain) && !replan(belief)) return GoalStatus::kUnreachable;
  }
  if (!arrival_time_ && next_ + 5 >= path_.points.size() &&
      (path_.points.back() - position).norm() < kArrived)
    arrival_time_ = time;
  if (arrival_time_)
    return goal_.is_frontier && time < *arrival_time_ + kLookSeconds ? GoalStatus::kDriving
                                                                     : GoalStatus::kReached;
  if (driven_ >= goal_.max_distance) return GoalStatus::kInterrupted;
  if (time > deadline_) return GoalStatus::kBlocked;

  advance_along_path(position, time);
  const bool is_stuck = time - progress_time_ > kStuckSeconds + kPi / robot.max_turn_rate;
  if (is_stuck) {
    if (++times_stuck_ >= kMostTimesStuck) return GoalStatus::kBlocked;
    belief.mark_near_obstacles();
  }
  if ((is_stuck || (path_.points[next_] - position).norm() > kStrayed + robot.radius) &&
      !replan(belief))
    return GoalStatus::kBlocked;
  return GoalStatus::kDriving;
}

bool Navigator::replan(Belief& belief) {
  const Terrain& terrain = belief.terrain();
  const bool fits = terrain.passable().has(terrain.frame().cell_at(goal_.position));
  std::optional<Path> path = plan_to(terrain, belief.pose().position(), goal_.position,
                                     fits ? kGoalTolerance : kWallTolerance);
  if (!path) return false;
  path_ = std::move(*path), next_ = 0, progress_time_ = belief.time();
  return true;
}

bool Navigator::is_path_open(const Terrain& terrain) const {
  return std::all_of(
      path_.points.begin() + static_cast<std::ptrdiff_t>(next_), path_.points.end(),
      [&](const Point& point) { return terrain.passable().has(terrain.frame().cell_at(point)); });
}

bool Navigator::is_beside_frontier(const Terrain& terrain) const {
  const GridFrame& frame = terrain.frame();
  const double reach = std::max(kFrontierReach, frame.resolution);
  bool found = false;
  TileBox{tile_of(frame.cell_at(goal_.position - Point::Constant(reach))),
          tile_of(frame.cell_at(goal_.position + Point::Constant(reach)))}
      .for_each([&](Cell tile) {
        for_each_cell(tile, terrain.frontier(tile), [&](Cell cell) {
          found |= (frame.centre(cell) - goal_.position).norm() <= reach;
        });
      });
  return found;
}

void Navigator::advance_along_path(const Point& position, double time) {
  const auto distance_to = [&](std::size_t i) {
    return (path_.points[i] - position).squaredNorm();
  };
  // A few points ahead, to follow a cut corner, but not so far as to jump round a wall's end.
  for (std::size_t i = next_ + 1; i < std::min(next_ + 5, path_.points.size()); ++i)
    if (distance_to(i) < distance_to(next_)) next_ = i, progress_time_ = time;
}

}  // namespace daslam
