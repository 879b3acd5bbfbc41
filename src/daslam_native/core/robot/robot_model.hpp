// What a robot knows about its own body. The values come from a profile.
#pragma once

#include <algorithm>

#include "common/pose.hpp"
#include "common/require.hpp"

namespace daslam {

inline constexpr double kStepSeconds = 0.1;  // a velocity is held for this long

struct RobotModel {
  double radius = 0;      // m, of a circle about the axle's centre that holds the footprint
  double half_track = 0;  // m, from there to a wheel
  double max_speed = 0;   // m/s, of either wheel
  double max_turn_rate = 0;
  double max_acceleration = 0;
  double max_turn_acceleration = 0;

  void validate() const {
    require(radius >= 0.03 && radius <= 1, "a robot's radius must be 0.03 to 1 m");
    require(half_track >= 0 && half_track <= 1, "a robot's half_track must be 0 to 1 m");
    for (const double limit : {max_speed, max_turn_rate, max_acceleration, max_turn_acceleration})
      require(limit > 0 && limit <= 100,
              "a robot's speed and acceleration limits must be 0 to 100");
  }

  // Metres that a planned path keeps from obstacles. The shield needs a little less.
  double clearance() const { return radius + 0.03; }

  // The nearest velocity that the wheels can give. Turning has the first call on them.
  Velocity limited(const Velocity& wanted) const {
    const double turn_limit = std::min(max_turn_rate, max_speed / std::max(half_track, 1e-9));
    const double angular = std::clamp(wanted.angular, -turn_limit, turn_limit);
    const double speed_limit = std::max(max_speed - half_track * std::abs(angular), 0.0);
    return {std::clamp(wanted.linear, -speed_limit, speed_limit), angular};
  }
};

}  // namespace daslam
