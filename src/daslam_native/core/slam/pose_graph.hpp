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
  // A bound on its covariance that is finite even then. Left at zero, it is the inverse.
  Matrix3 bound = Matrix3::Zero();
};

class PoseGraph {
 public:
  static constexpr double kAnchorVariance = 1e-8;  // keeps the first covariance invertible

  explicit PoseGraph(const Pose& first);
  // The first edge to each pose must come from the one before it. It optimises.
  PoseGraph(std::vector<Pose> poses, const std::vector<Edge>& edges);

  // Adds a pose after the newest one.
  void extend(const Pose& change, const Matrix3& covariance);
  // Adds an edge between existing poses, and optimises. In a large graph, a small correction at
  // the newest pose moves only the latest ones, until a later closure or settle() moves all.
  void close_loop(const Edge& edge);
  void settle();
  // Removes `count` poses from `first` on, with their edges. The next one keeps its place.
  void remove(int first, int count);

  int size() const { return static_cast<int>(poses_.size()); }
  const std::vector<Pose>& poses() const { return poses_; }
  const std::vector<Edge>& edges() const { return edges_; }
  const std::vector<int>& edges_at(int pose) const { return edges_at_[pose]; }
  // Changes whenever old poses move or go.
  int revision() const { return revision_; }

  // The marginal covariance of a pose that is `change` from the newest, in the map's frame.
  Matrix3 marginal_after(const Pose& change, const Matrix3& covariance) const;
  const Matrix3& newest_marginal() const { return marginals_.back(); }

 private:
  void add_edge(Edge edge);
  void optimise_all();
  // Returns the newest pose's covariance, with the poses before `first` held as they are.
  Matrix3 optimise_from(int first);

  std::vector<Pose> poses_;
  std::vector<Edge> edges_;
  std::vector<std::vector<int>> edges_at_;
  std::vector<Matrix3> marginals_;  // each as it was when its pose was the newest, so a bound
  int revision_ = 0, settled_size_ = 0;
  bool is_settled_ = true;
};

}  // namespace daslam
