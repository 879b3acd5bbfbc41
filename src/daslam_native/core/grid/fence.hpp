// Where a robot must not go, though its lidar shows nothing there. Places are in the map's frame.
#pragma once

#include <limits>
#include <vector>

#include "grid/grid.hpp"

namespace daslam {

class Fence {
 public:
  // Keep-outs and the range are grown by this, for the error in the robot's pose.
  static constexpr double kMargin = 0.1;  // m

  // `distances` are metres from each cell's centre to the nearest centre that is kept out.
  void set_keepout(const GridFrame& frame, std::vector<float> distances);
  void set_range(const Point& centre, double radius);
  // Something is in the way here that the lidar cannot see.
  void block(const Point& place) { blocked_.push_back(place); }

  bool is_empty() const {
    return distances_.empty() && !std::isfinite(radius_) && blocked_.empty();
  }
  const std::vector<Point>& blocked() const { return blocked_; }
  // Metres to the nearest such place, erring short. Not positive inside one.
  double room_at(const Point& place) const {
    return std::min(room_in_bounds(place), room_to_blocked(place));
  }
  double room_in_bounds(const Point& place) const;
  // Where rays from the robot meet the fence within `reach` metres, in the robot's frame.
  std::vector<Eigen::Vector2f> points_around(const Pose& robot, double reach) const;

 private:
  double room_to_blocked(const Point& place) const;

  GridFrame frame_;
  std::vector<float> distances_;
  Point centre_ = Point::Zero();
  double radius_ = std::numeric_limits<double>::infinity();
  std::vector<Point> blocked_;
};

}  // namespace daslam
