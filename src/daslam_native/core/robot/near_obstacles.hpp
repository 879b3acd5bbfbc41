// What the lidar shows close around the robot, kept up to date by odometry between scans.
#pragma once

#include <vector>

#include "common/scan.hpp"

namespace daslam {

class NearObstacles {
 public:
  explicit NearObstacles(double reach) : reach_(static_cast<float>(reach)) {}

  void move_to(const Pose& odometry);
  // Replaces the points, but for those that this scan cannot see: an obstacle does not vanish on
  // entering the blind zone.
  void add_scan(const Scan& scan);

  // Points that no scan shows, in the robot's frame. They hold until the next call.
  void set_unseen(std::vector<Eigen::Vector2f> points) { unseen_ = std::move(points); }

  double reach() const { return reach_; }
  // From scans, in the robot's frame.
  const std::vector<Eigen::Vector2f>& points() const { return points_; }
  // Metres that a disc about the robot's centre can slide along `heading` before it touches one.
  // A point that is already inside the disc stops only motion towards it.
  double free_distance(double heading, double radius) const;

 private:
  float reach_;
  Pose odometry_;
  std::vector<Eigen::Vector2f> points_, unseen_;
};

}  // namespace daslam
