#include "robot/near_obstacles.hpp"

#include <limits>

#include "common/vectorize.hpp"

namespace daslam {
namespace {

constexpr std::size_t kMostRemembered = 512;

}  // namespace

void NearObstacles::move_to(const Pose& odometry) {
  const Pose before = odometry.to(odometry_);
  odometry_ = odometry;
  const Eigen::Matrix2f turn = before.rotation().cast<float>();
  const Eigen::Vector2f shift = before.position().cast<float>();
  for (Eigen::Vector2f& point : points_) point = turn * point + shift;
}

void NearObstacles::add_scan(const Scan& scan) {
  const Lidar& lidar = *scan.lidar;
  const Eigen::Matrix2f turn = lidar.mount.rotation().cast<float>();
  const Eigen::Vector2f mount = lidar.mount.position().cast<float>();
  const float zero = in_turns(lidar.mount.yaw + lidar.angle_min);
  const auto beams_per_turn = static_cast<float>(2 * kPi / lidar.angle_increment);
  const auto is_in_view = [&](const Eigen::Vector2f& point) {
    const Eigen::Vector2f ray = point - mount;
    if (ray.squaredNorm() > square(lidar.range_min + 0.05f)) return true;
    // A beam that returns from farther off has passed through the place.
    const int beam = static_cast<int>(bearing_in_turns(ray.x(), ray.y(), zero) * beams_per_turn);
    return beam < lidar.beams && scan.clear_range(beam) > 0 &&
           scan.clear_range((beam + 1) % lidar.beams) > 0;
  };
  points_.erase(std::remove_if(points_.begin(), points_.end(), is_in_view), points_.end());
  if (points_.size() > kMostRemembered) {
    for (std::size_t i = 0; 2 * i < points_.size(); ++i) points_[i] = points_[2 * i];
    points_.resize((points_.size() + 1) / 2);
  }

  const std::size_t remembered = points_.size();
  for (int beam = 0; beam < lidar.beams; ++beam) {
    float range = scan.ranges[beam];
    if (!(range < reach_)) continue;
    if (range == -std::numeric_limits<float>::infinity() && remembered == 0) {
      range = lidar.range_min;  // something appeared in the blind zone, no farther off than this
    } else if (!scan.is_hit(beam)) {
      continue;
    }
    points_.push_back(mount +
                      turn * Eigen::Vector2f(range * lidar.cos[beam], range * lidar.sin[beam]));
  }
}

double NearObstacles::free_distance(double heading, double radius) const {
  const auto c = static_cast<float>(std::cos(heading)), s = static_cast<float>(std::sin(heading));
  const auto radius_squared = static_cast<float>(radius * radius);
  float least = std::numeric_limits<float>::infinity();
  for (const auto* points : {&points_, &unseen_})
    for (const Eigen::Vector2f& point : *points) {
      const float ahead = c * point.x() + s * point.y(), aside = c * point.y() - s * point.x();
      const float half_chord_squared = radius_squared - aside * aside;
      if (half_chord_squared > 0 && ahead > 0)
        least = std::min(least, ahead - std::sqrt(half_chord_squared));
    }
  return std::max(least, 0.0f);
}

}  // namespace daslam
