// Checks on what callers pass in. Python sees a failure as ValueError.
#pragma once

#include <stdexcept>

#include "common/pose.hpp"

namespace daslam {

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

// Large enough for UTM coordinates, small enough that a cell index fits an int.
inline constexpr double kMaxCoordinate = 1e7;

inline void require_sane(const Pose& pose) {
  require(std::abs(pose.x) <= kMaxCoordinate && std::abs(pose.y) <= kMaxCoordinate &&
              std::abs(pose.yaw) <= kMaxCoordinate,
          "a pose must be finite and within 10,000 km of the origin");
}

}  // namespace daslam
