// A lidar sweep and the geometry of the lidar that took it.
#pragma once

#include <memory>
#include <vector>

#include "common/pose.hpp"
#include "common/require.hpp"

namespace daslam {

struct Lidar {
  static constexpr int kMaxBeams = 16384;

  Lidar(int beams, double angle_min, double angle_increment, double range_min, double range_max,
        const Pose& mount)
      : beams(beams),
        angle_min(angle_min),
        angle_increment(angle_increment),
        range_min(static_cast<float>(range_min)),
        range_max(static_cast<float>(range_max)),
        mount(mount) {
    require(beams >= 8 && beams <= kMaxBeams, "a lidar has 8 to 16,384 beams");
    require(std::isfinite(angle_min) && angle_increment >= kPi / kMaxBeams &&
                (beams - 1) * angle_increment <= 2 * kPi + 1e-3,
            "beams must run counter-clockwise, over at most one turn");
    require(range_min >= 0 && range_min < range_max && range_max <= 100,
            "a lidar needs 0 <= range_min < range_max <= 100 m");
    require(mount.position().norm() <= 10 && std::isfinite(mount.yaw),
            "a lidar must be mounted within 10 m of the robot's centre");
    for (int i = 0; i < beams; ++i) {
      cos.push_back(static_cast<float>(std::cos(angle_min + i * angle_increment)));
      sin.push_back(static_cast<float>(std::sin(angle_min + i * angle_increment)));
    }
  }

  bool sees_all_round() const { return (beams + 0.5) * angle_increment >= 2 * kPi; }

  int beams;
  double angle_min, angle_increment;
  float range_min, range_max;
  Pose mount;                   // in the robot's frame
  std::vector<float> cos, sin;  // of each beam, in the lidar's frame
};

// Ranges follow REP 117: +inf is no return, -inf is too near, NaN is a dropped beam.
struct Scan {
  std::shared_ptr<const Lidar> lidar;
  std::vector<float> ranges;

  bool is_hit(int beam) const {
    return ranges[beam] >= lidar->range_min && ranges[beam] < lidar->range_max && ranges[beam] > 0;
  }
  // How far the beam shows the floor to be clear.
  float clear_range(int beam) const {
    return ranges[beam] >= lidar->range_min ? std::min(ranges[beam], lidar->range_max) : 0.0f;
  }
  // In the lidar's frame.
  Point point_at(int beam, float range) const {
    return {range * lidar->cos[beam], range * lidar->sin[beam]};
  }
};

}  // namespace daslam
