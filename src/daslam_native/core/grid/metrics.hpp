// Figures of a pose covariance and of an occupancy grid.
#pragma once

#include <array>

#include "grid/grid.hpp"

namespace daslam {

// The geometric mean of the eigenvalues; 0 for a singular covariance.
double d_optimality(const Matrix3& covariance);
// The Gaussian's differential entropy, in nats; -inf for a singular covariance.
double pose_entropy(const Matrix3& covariance);

// How many cells hold each value. The sums below follow from it, so a map that updates its
// histogram as cells change has them at no further cost.
class CellHistogram {
 public:
  CellHistogram() = default;
  explicit CellHistogram(const GridView& grid);

  void add(std::int8_t value, std::int64_t cells) {
    counts_[static_cast<std::uint8_t>(value)] += cells;
  }

  std::int64_t known() const { return count(0, 128); }
  std::int64_t free() const { return count(0, 50); }
  // Bits. An unknown cell holds one.
  double entropy() const { return static_cast<double>(count(0, 256)) - information(); }
  // Bits that observation has removed. Unlike entropy, it does not depend on the grid's extent.
  double information() const;

 private:
  std::int64_t count(int first, int end) const;

  std::array<std::int64_t, 256> counts_{};
};

// The share of the reference's free cells that `grid` knows. `grid_frame` is the pose of the grid's
// frame in the reference's.
double known_share(const GridView& grid, const GridView& reference, const Pose& grid_frame);

// Metres from `from` in `direction` to the first unknown cell. Infinite when an obstacle or
// `range` comes first.
float distance_to_unknown(const GridView& grid, const Point& from, const Point& direction,
                          double range);
// The probability of the first obstacle in `direction`, times exp(-metres). 0 when the unknown or
// `range` comes first.
float obstacle_nearness(const GridView& grid, const Point& from, const Point& direction,
                        double range);

}  // namespace daslam
