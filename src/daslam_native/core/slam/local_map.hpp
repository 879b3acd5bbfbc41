// The surfaces of a few keyframes in one frame, filed for nearest-neighbour search.
#pragma once

#include <vector>

#include "grid/grid.hpp"
#include "slam/surface.hpp"

namespace daslam {

class LocalMap {
 public:
  struct Part {
    const Surface* surface;
    Pose pose;
  };

  // Where parts overlap, the earlier one's points are kept.
  explicit LocalMap(const std::vector<Part>& parts);

  const Surface& points() const { return points_; }
  // The nearest point that could be the same surface, or null. Finds any within 15 cm, and some
  // farther off. The far side of a thin wall faces the other way, and is never offered.
  const SurfacePoint* nearest(const SurfacePoint& point) const;

 private:
  static constexpr float kCellSize = 0.3f;  // m

  Eigen::Vector2f in_cells(const Eigen::Vector2f& position) const {
    return (position - origin_) * (1 / kCellSize);
  }

  Eigen::Vector2f origin_;
  int width_ = 0, height_ = 0;
  Surface points_;
  std::vector<int> first_in_cell_, next_in_cell_;  // linked lists; -1 ends one
};

// Carries surface points from a pose's frame into its parent's.
class SurfaceTransform {
 public:
  explicit SurfaceTransform(const Pose& pose)
      : turn_(pose.rotation().cast<float>()), shift_(pose.position().cast<float>()) {}

  SurfacePoint operator()(const SurfacePoint& point) const {
    return {turn_ * point.position + shift_, turn_ * point.normal, point.normal_variance,
            point.shape};
  }

 private:
  Eigen::Matrix2f turn_;
  Eigen::Vector2f shift_;
};

}  // namespace daslam
