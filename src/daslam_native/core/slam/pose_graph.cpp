#include "slam/pose_graph.hpp"

#include <Eigen/LU>
#include <Eigen/SparseCholesky>

#include "common/require.hpp"

namespace daslam {
namespace {

using SparseMatrix = Eigen::SparseMatrix<double>;

constexpr int kMaxIterations = 10;
// After a step that turns no pose by more than this, what is left is under a millimetre in 50 m.
constexpr double kLinearTurn = 0.005;  // rad

struct NormalEquations {
  SparseMatrix hessian;
  Eigen::VectorXd gradient;
};

NormalEquations linearise(const std::vector<Pose>& poses, const std::vector<Edge>& edges) {
  const auto size = static_cast<Eigen::Index>(3 * poses.size());
  NormalEquations equations{SparseMatrix(size, size), Eigen::VectorXd::Zero(size)};
  std::vector<Eigen::Triplet<double>> entries;
  const auto add_block = [&](int row, int column, const Matrix3& block) {
    for (int i = 0; i < 3; ++i)
      for (int j = 0; j < 3; ++j) entries.emplace_back(3 * row + i, 3 * column + j, block(i, j));
  };
  add_block(0, 0, Matrix3::Identity() / PoseGraph::kAnchorVariance);
  for (const Edge& edge : edges) {
    const Pose &from = poses[edge.from], &to = poses[edge.to];
    const Pose seen = from.to(to);
    Matrix3 by_to = Matrix3::Identity();
    by_to.topLeftCorner<2, 2>() = from.rotation().transpose();
    Matrix3 by_from = -by_to;
    by_from(0, 2) = seen.y, by_from(1, 2) = -seen.x;
    const Vector3 pull = edge.information * (seen - edge.measured);
    equations.gradient.segment<3>(3 * edge.from) += by_from.transpose() * pull;
    equations.gradient.segment<3>(3 * edge.to) += by_to.transpose() * pull;
    add_block(edge.from, edge.from, by_from.transpose() * edge.information * by_from);
    add_block(edge.to, edge.to, by_to.transpose() * edge.information * by_to);
    add_block(edge.to, edge.from, by_to.transpose() * edge.information * by_from);
  }
  equations.hessian.setFromTriplets(entries.begin(), entries.end());
  return equations;
}

}  // namespace

PoseGraph::PoseGraph(const Pose& first)
    : poses_{first}, edges_at_(1), newest_marginal_(kAnchorVariance * Matrix3::Identity()) {}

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
  optimise();
  for (const Pose& pose : poses_) require_sane(pose);
}

Matrix3 PoseGraph::marginal_after(const Pose& change, const Matrix3& covariance) const {
  const Pose& newest = poses_.back();
  return carried(newest_marginal_, newest.rotation() * change.position()) +
         rotated(covariance, newest.yaw);
}

void PoseGraph::extend(const Pose& change, const Matrix3& covariance) {
  // Exact: a pose with one edge adds no knowledge of the others.
  newest_marginal_ = marginal_after(change, covariance);
  poses_.push_back(poses_.back() * change);
  edges_at_.emplace_back();
  add_edge({size() - 2, size() - 1, change, covariance.inverse()});
}

void PoseGraph::add_edge(const Edge& edge) {
  for (const int pose : {edge.from, edge.to})
    edges_at_[pose].push_back(static_cast<int>(edges_.size()));
  edges_.push_back(edge);
}

void PoseGraph::close_loop(const Edge& edge) {
  require(edge.from >= 0 && edge.from < edge.to && edge.to < size(),
          "a loop runs from an earlier pose to a later one");
  add_edge(edge);
  optimise();
}

void PoseGraph::optimise() {
  Eigen::SimplicialLDLT<SparseMatrix> solver;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    const NormalEquations equations = linearise(poses_, edges_);
    solver.compute(equations.hessian);
    const Eigen::VectorXd step = solver.solve(-equations.gradient);
    double turn = 0;
    for (int pose = 1; pose < size(); ++pose) {
      poses_[pose] = poses_[pose] + Vector3(step.segment<3>(3 * pose));
      turn = std::max(turn, std::abs(step[3 * pose + 2]));
    }
    if (turn < kLinearTurn) break;
  }
  Eigen::MatrixXd newest = Eigen::MatrixXd::Zero(3 * size(), 3);
  newest.bottomRows<3>().setIdentity();
  newest_marginal_ = solver.solve(newest).eval().bottomRows<3>();
}

}  // namespace daslam
