#include "slam/pose_graph.hpp"

#include <Eigen/LU>
#include <Eigen/SparseCholesky>

#include "common/require.hpp"

namespace daslam {
namespace {

using SparseMatrix = Eigen::SparseMatrix<double>;

constexpr int kMostRounds = 10;
// After a step that turns no pose by more than this, what is left is under a millimetre in 50 m.
constexpr double kLinearTurn = 0.005;                       // rad
constexpr int kLargeGraph = 400, kLatest = 80;              // poses
constexpr double kSlightShift = 0.06, kSlightTurn = 0.012;  // m, rad

struct SparseEquations {
  SparseMatrix hessian;
  Eigen::VectorXd gradient;
};

// For the poses from `first` on. Only the Hessian's lower triangle is filled.
SparseEquations linearise(const PoseGraph& graph, int first) {
  const std::vector<Pose>& poses = graph.poses();
  const int size = 3 * (graph.size() - first);
  SparseEquations equations{SparseMatrix(size, size), Eigen::VectorXd::Zero(size)};
  std::vector<Matrix3> diagonal(graph.size() - first, Matrix3::Zero());
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(6 * static_cast<std::size_t>(size));
  const auto add_block = [&](int row, int column, const Matrix3& block) {
    for (int i = 0; i < 3; ++i)
      for (int j = 0; j < (row == column ? i + 1 : 3); ++j)
        entries.emplace_back(3 * row + i, 3 * column + j, block(i, j));
  };
  for (int later = first; later < graph.size(); ++later)
    for (const int index : graph.edges_at(later)) {
      const Edge& edge = graph.edges()[index];
      if (edge.to != later) continue;
      const Pose seen = poses[edge.from].to(poses[edge.to]);
      Matrix3 by_to = Matrix3::Identity();
      by_to.topLeftCorner<2, 2>() = poses[edge.from].rotation().transpose();
      Matrix3 by_from = -by_to;
      by_from(0, 2) = seen.y, by_from(1, 2) = -seen.x;
      const Vector3 pull = edge.information * (seen - edge.measured);
      const int from = edge.from - first, to = edge.to - first;
      equations.gradient.segment<3>(3 * to) += by_to.transpose() * pull;
      diagonal[to] += by_to.transpose() * edge.information * by_to;
      if (from < 0) continue;
      equations.gradient.segment<3>(3 * from) += by_from.transpose() * pull;
      diagonal[from] += by_from.transpose() * edge.information * by_from;
      add_block(to, from, by_to.transpose() * edge.information * by_from);
    }
  for (int i = 0; i < size / 3; ++i) add_block(i, i, diagonal[i]);
  equations.hessian.setFromTriplets(entries.begin(), entries.end());
  return equations;
}

}  // namespace

PoseGraph::PoseGraph(const Pose& first)
    : poses_{first}, edges_at_(1), marginals_{kAnchorVariance * Matrix3::Identity()} {}

PoseGraph::PoseGraph(std::vector<Pose> poses, const std::vector<Edge>& edges)
    : poses_(std::move(poses)), edges_at_(poses_.size()) {
  constexpr const char* kBroken = "the graph's edges do not chain its poses together";
  int chained = 0;
  for (const Pose& pose : poses_) require_sane(pose);
  for (const Edge& edge : edges) {
    require_sane(edge.measured);
    require(
        edge.from >= 0 && edge.from < edge.to && edge.to < size() && edge.information.allFinite(),
        kBroken);
    if (edge.to > chained)
      require(edge.from == chained++ && edge.to == chained && edge.information.determinant() > 0,
              kBroken);
    add_edge(edge);
  }
  require(chained == size() - 1, kBroken);
  // Nothing bounds the earlier poses' covariances, so no closure with them counts before it is
  // solved.
  marginals_.assign(poses_.size(), Matrix3::Identity());
  optimise_all();
  for (const Pose& pose : poses_) require_sane(pose);
}

Matrix3 PoseGraph::marginal_after(const Pose& change, const Matrix3& covariance) const {
  const Pose& newest = poses_.back();
  return carried(marginals_.back(), newest.rotation() * change.position()) +
         rotated(covariance, newest.yaw);
}

void PoseGraph::extend(const Pose& change, const Matrix3& covariance) {
  // Exact: a pose with one edge adds no knowledge of the others.
  marginals_.push_back(marginal_after(change, covariance));
  poses_.push_back(poses_.back() * change);
  edges_at_.emplace_back();
  add_edge({size() - 2, size() - 1, change, covariance.inverse(), covariance});
}

void PoseGraph::add_edge(Edge edge) {
  if (edge.bound.isZero(0)) edge.bound = edge.information.inverse();
  for (const int pose : {edge.from, edge.to})
    edges_at_[pose].push_back(static_cast<int>(edges_.size()));
  edges_.push_back(edge);
}

void PoseGraph::close_loop(const Edge& edge) {
  require(edge.from >= 0 && edge.from < edge.to && edge.to < size(),
          "a loop runs from an earlier pose to a later one");
  add_edge(edge);
  const Vector3 correction = poses_[edge.from].to(poses_[edge.to]) - edge.measured;
  const bool is_slight = edge.to == size() - 1 && correction.head<2>().norm() < kSlightShift &&
                         std::abs(correction.z()) < kSlightTurn;
  // Growth by a share between whole solutions keeps their cost a constant per pose.
  if (size() < kLargeGraph || !is_slight || size() > settled_size_ + settled_size_ / 4)
    return optimise_all();
  optimise_from(size() - kLatest);
  is_settled_ = false;
  const Pose& from = poses_[edge.from];
  const Matrix3 by_loop =
      carried(marginals_[edge.from], poses_.back().position() - from.position()) +
      rotated(edges_.back().bound, from.yaw);
  if (by_loop.determinant() < marginals_.back().determinant()) marginals_.back() = by_loop;
}

void PoseGraph::settle() {
  if (!is_settled_) optimise_all();
}

void PoseGraph::remove(int first, int count) {
  require(first > 0 && count > 0 && first + count < size(),
          "the poses to remove must lie between others");
  const int next = first + count;
  // What tied the next pose down is going, so an edge holds it as firmly as it was known.
  std::vector<Edge> kept{{first - 1, next, poses_[first - 1].to(poses_[next]),
                          rotated(marginals_[next], -poses_[first - 1].yaw).inverse()}};
  const auto tail = edges_.begin() + edges_at_[first].front();
  std::copy_if(tail, edges_.end(), std::back_inserter(kept), [&](const Edge& edge) {
    return edge.to < first || (edge.to >= next && (edge.from < first || edge.from >= next));
  });
  for (auto edge = tail; edge != edges_.end(); ++edge)
    for (const int pose : {edge->from, edge->to}) edges_at_[pose].pop_back();
  edges_.erase(tail, edges_.end());
  poses_.erase(poses_.begin() + first, poses_.begin() + next);
  marginals_.erase(marginals_.begin() + first, marginals_.begin() + next);
  edges_at_.resize(poses_.size());
  for (Edge& edge : kept) {
    for (int* pose : {&edge.from, &edge.to}) *pose -= *pose >= next ? count : 0;
    add_edge(edge);
  }
  ++revision_;
}

void PoseGraph::optimise_all() {
  const Point lever = poses_.back().position() - poses_.front().position();
  marginals_.back() = carried(kAnchorVariance * Matrix3::Identity(), lever);
  if (size() > 1) marginals_.back() += optimise_from(1);
  settled_size_ = size(), is_settled_ = true;
}

Matrix3 PoseGraph::optimise_from(int first) {
  Eigen::SimplicialLDLT<SparseMatrix> solver;
  for (int iteration = 0; iteration < kMostRounds; ++iteration) {
    const SparseEquations equations = linearise(*this, first);
    if (iteration == 0) solver.analyzePattern(equations.hessian);
    solver.factorize(equations.hessian);
    require(solver.info() == Eigen::Success, "the graph's edges leave a pose free");
    const Eigen::VectorXd step = solver.solve(-equations.gradient);
    double turn = 0;
    for (int pose = first; pose < size(); ++pose) {
      const Vector3 change = step.segment<3>(3 * (pose - first));
      poses_[pose] = poses_[pose] + change;
      turn = std::max(turn, std::abs(change.z()));
    }
    if (turn < kLinearTurn) break;
  }
  ++revision_;
  Eigen::MatrixXd newest = Eigen::MatrixXd::Zero(3 * (size() - first), 3);
  newest.bottomRows<3>().setIdentity();
  return solver.solve(newest).eval().bottomRows<3>();
}

}  // namespace daslam
