// Poses tied by relative measurements, solved by sparse Gauss-Newton. The first pose is the anchor.
#pragma once

#include <vector>

#include "common/pose.hpp"

namespace daslam {

// Pose `to` as seen from pose `from`, with its information in the frame of `from`.
struct Edge {
  int from = 0, to = 0;
  Pose measured;
  Matrix3 information;  // may be singular for a loop closure
};

class PoseGraph {
 public:
  static constexpr double kAnchorVariance = 1e-8;  // keeps the first covariance invertible

  explicit PoseGraph(const Pose& first);
  // The first edge to each pose must come from the one before it. It optimises.
  PoseGraph(std::vector<Pose> poses, const std::vector<Edge>& edges);

  // Adds a pose after the newest one.
  void extend(const Pose& change, const Matrix3& covariance);
  // Adds an edge between existing poses, and optimises.
  void close_loop(const Edge& edge);

  int size() const { return static_cast<int>(poses_.size()); }
  const std::vector<Pose>& poses() const { return poses_; }
  const std::vector<Edge>& edges() const { return edges_; }
  const std::vector<int>& edges_at(int pose) const { return edges_at_[pose]; }
  // Counts the optimisations, which are all that moves old poses.
  int closures() const { return static_cast<int>(edges_.size()) - size() + 1; }

  // The marginal covariance of a pose that is `change` from the newest, in the map's frame.
  Matrix3 marginal_after(const Pose& change, const Matrix3& covariance) const;
  const Matrix3& newest_marginal() const { return newest_marginal_; }

 private:
  void add_edge(const Edge& edge);
  void optimise();

  std::vector<Pose> poses_;
  std::vector<Edge> edges_;
  std::vector<std::vector<int>> edges_at_;
  Matrix3 newest_marginal_;
};

}  // namespace daslam
