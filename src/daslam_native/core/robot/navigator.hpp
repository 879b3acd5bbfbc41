// Drives to one goal, and says when the agent should decide again.
#pragma once

#include <limits>

#include "robot/belief.hpp"
#include "robot/planner.hpp"

namespace daslam {

struct Goal {
  Point position = Point::Zero();
  // The drive ends after this many metres, so that the agent can think again.
  double max_distance = std::numeric_limits<double>::infinity();
  // The goal is worth reaching only while a frontier lies beside it.
  bool is_frontier = false;
  // Or only while this many square metres of the unknown are in view from it.
  double least_gain = 0;
};

enum class GoalStatus : std::int8_t {
  kDriving,
  kReached,
  kObsolete,     // its frontier, or its view, has been seen
  kInterrupted,  // by max_distance, a bump, or the caller's clock
  kUnreachable,  // the map has no path to it
  kBlocked,      // the map has one, but the robot cannot get along it
};

class Navigator {
 public:
  explicit Navigator(const Goal& goal);

  // Call once a step. The velocity is zero unless the status is kDriving.
  Velocity drive(Belief& belief);

  GoalStatus status() const { return status_; }
  const Path& path() const { return path_; }

 private:
  GoalStatus update(Belief& belief);
  bool replan(Belief& belief);
  bool is_path_open(const Terrain& terrain) const;
  bool is_beside_frontier(const Terrain& terrain) const;
  void advance_along_path(const Point& position, double time);

  Goal goal_;
  GoalStatus status_ = GoalStatus::kDriving;
  Path path_;
  std::size_t next_ = 0;  // the path's point nearest to the robot
  int terrain_revision_ = -1, times_stuck_ = 0;
  std::optional<Point> last_position_;
  double driven_ = 0, progress_time_ = 0, deadline_ = 0;
  std::optional<double> arrival_time_;
  bool has_bumped_ = false;
};

}  // namespace daslam
