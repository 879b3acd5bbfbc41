#include "slam/local_map.hpp"

namespace daslam {
namespace {

using Shape = SurfacePoint::Shape;

constexpr float kLeastSpacing = 0.05f;  // m
constexpr float kReach = 150;           // m from the frame's origin; past any lidar's range

bool could_be_same(const SurfacePoint& a, const SurfacePoint& b) {
  const bool both_flat = a.shape == Shape::kFlat && b.shape == Shape::kFlat;
  return a.normal.dot(b.normal) > (both_flat ? 0.8f : -0.3f);
}

}  // namespace

LocalMap::LocalMap(const std::vector<Part>& parts) {
  Eigen::Vector2f low = Eigen::Vector2f::Zero(), high = low;
  std::size_t total = 0;
  for (const Part& part : parts) total += part.surface->size();
  points_.reserve(total);
  for (const Part& part : parts) {
    if (part.pose.position().norm() > kReach) continue;
    const SurfaceTransform place(part.pose);
    for (const SurfacePoint& point : *part.surface) {
      points_.push_back(place(point));
      low = low.cwiseMin(points_.back().position), high = high.cwiseMax(points_.back().position);
    }
  }
  origin_ = low - Eigen::Vector2f::Constant(2 * kCellSize);
  width_ = static_cast<int>(in_cells(high).x()) + 3,
  height_ = static_cast<int>(in_cells(high).y()) + 3;
  first_in_cell_.assign(static_cast<std::size_t>(width_) * height_, -1);
  next_in_cell_.reserve(total);

  int kept = 0;
  for (const SurfacePoint& point : points_) {
    const Eigen::Vector2f at = in_cells(point.position);
    int& first = first_in_cell_[static_cast<int>(at.y()) * width_ + static_cast<int>(at.x())];
    int other = first;
    while (other >= 0 &&
           !((points_[other].position - point.position).squaredNorm() < square(kLeastSpacing) &&
             points_[other].shape == point.shape && could_be_same(points_[other], point)))
      other = next_in_cell_[other];
    if (other >= 0) continue;
    next_in_cell_.push_back(first);
    first = kept++;
    points_[first] = point;
  }
  points_.resize(kept);
}

const SurfacePoint* LocalMap::nearest(const SurfacePoint& point) const {
  const Eigen::Vector2f corner = in_cells(point.position) - Eigen::Vector2f::Constant(0.5f);
  if (!(corner.minCoeff() >= 0 && corner.x() < static_cast<float>(width_ - 1) &&
        corner.y() < static_cast<float>(height_ - 1)))
    return nullptr;
  const int cell = static_cast<int>(corner.y()) * width_ + static_cast<int>(corner.x());
  const SurfacePoint* best = nullptr;
  float least = square(kCellSize);
  for (const int offset : {0, 1, width_, width_ + 1})
    for (int i = first_in_cell_[cell + offset]; i >= 0; i = next_in_cell_[i]) {
      const SurfacePoint& other = points_[i];
      // A point that fixes the pose is preferred to a slightly nearer one that does not.
      const float distance = (other.position - point.position).squaredNorm() +
                             (other.shape == point.shape ? 0.0f : square(0.07f));
      if (distance < least && could_be_same(other, point)) least = distance, best = &other;
    }
  return best;
}

}  // namespace daslam
