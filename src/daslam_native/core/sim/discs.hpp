// Round obstacles that are no part of the floor plan.
#pragma once

#include <vector>

#include "common/scan.hpp"

namespace daslam {

struct Disc {
  Point centre;
  double radius;
};
using Discs = std::vector<Disc>;

// Whether a round robot that moves between two near places runs into one.
inline bool runs_into(const Discs& discs, const Point& from, const Point& to, double radius) {
  return std::any_of(discs.begin(), discs.end(), [&](const Disc& disc) {
    const double gap = (disc.centre - to).norm();
    return gap < radius + disc.radius && gap < (disc.centre - from).norm();
  });
}

// Shortens the beams that meet one.
inline void cast_on(const Discs& discs, const Pose& sensor, Scan& scan) {
  const Lidar& lidar = *scan.lidar;
  for (const Disc& disc : discs) {
    if ((disc.centre - sensor.position()).norm() > lidar.range_max) continue;
    const Eigen::Vector2f at = (sensor.inverse() * disc.centre).cast<float>();
    const float beyond = at.squaredNorm() - square(static_cast<float>(disc.radius));
    for (int beam = 0; beam < lidar.beams; ++beam) {
      const float along = at.x() * lidar.cos[beam] + at.y() * lidar.sin[beam];
      if (along > 0 && along * along > beyond)
        scan.ranges[beam] = std::min(scan.ranges[beam], along - std::sqrt(along * along - beyond));
    }
  }
}

}  // namespace daslam
