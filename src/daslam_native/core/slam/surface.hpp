// A scan as scan matching sees it: points about 5 cm apart, with the way that their surface faces.
#pragma once

#include <vector>

#include "common/scan.hpp"

namespace daslam {

struct SurfacePoint {
  enum class Shape : std::uint8_t {
    kFlat,   // fixes the pose along its normal only
    kPost,   // a small thing standing free, such as a table leg: fixes it weakly, both ways
    kRough,  // counts as overlap, and fixes nothing
  };

  Eigen::Vector2f position;
  Eigen::Vector2f normal;  // towards the lidar's side
  float normal_variance;   // rad^2
  Shape shape;
};

using Surface = std::vector<SurfacePoint>;

// In the robot's frame.
Surface extract_surface(const Scan& scan);

}  // namespace daslam
