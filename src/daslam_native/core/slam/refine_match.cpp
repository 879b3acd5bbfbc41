#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>

#include "slam/scan_matcher.hpp"

namespace daslam {
namespace {

using Shape = SurfacePoint::Shape;

constexpr int kMaxIterations = 15;
constexpr double kFirstScale = 0.12, kLastScale = 0.03;  // m, of the robust kernel
constexpr double kInlierDistance = 0.06;                 // m
constexpr double kPostWeight = 0.08;                     // a post's centre shifts with the view
constexpr double kFarRange = 8;                          // m; here a point's variance has doubled
// Noisy normals seem to constrain a corridor's length. A direction must beat that by this factor.
constexpr double kLeastSignalToNoise = 5;

struct Pair {
  const SurfacePoint *point, *target;
};

// Weighted least squares over (x, y, yaw), in units of one point's variance.
struct NormalEquations {
  Matrix3 hessian = Matrix3::Zero();
  Matrix3 phantom = Matrix3::Zero();  // the part of `hessian` that errors in the normals explain
  Vector3 gradient = Vector3::Zero();
  double squared_error = 0, weight = 0;  // of flat points
  int inliers = 0;
};

void associate(const LocalMap& map, const Surface& scan, const Pose& pose,
               std::vector<Pair>& pairs) {
  pairs.clear();
  const SurfaceTransform place(pose);
  for (const SurfacePoint& point : scan)
    if (const SurfacePoint* target = map.nearest(place(point))) pairs.push_back({&point, target});
}

NormalEquations linearise(const std::vector<Pair>& pairs, const Pose& pose, double scale) {
  NormalEquations equations;
  const Eigen::Matrix2d turn = pose.rotation();
  for (const auto& [point, target] : pairs) {
    const Point arm = turn * point->position.cast<double>();
    const Point offset = pose.position() + arm - target->position.cast<double>();
    const auto jacobian = [&](const Point& direction) {
      return Vector3(direction.x(), direction.y(),
                     arm.x() * direction.y() - arm.y() * direction.x());
    };
    const auto add = [&](const Point& direction, double weight) {
      const Vector3 row = jacobian(direction);
      equations.hessian.noalias() += weight * row * row.transpose();
      equations.gradient += weight * direction.dot(offset) * row;
    };
    const auto robust = [](double squared, double width) {
      return 1 / square(1 + squared / square(2 * width));
    };

    if (point->shape == Shape::kFlat && target->shape == Shape::kFlat) {
      // The mean normal leaves no error between two points of one arc.
      const Point normal =
          (target->normal.cast<double>() + turn * point->normal.cast<double>()).normalized();
      const double error = normal.dot(offset);
      const double weight =
          robust(error * error, scale) / (1 + arm.squaredNorm() / square(kFarRange));
      add(normal, weight);
      const Vector3 slide = jacobian({-normal.y(), normal.x()});
      const double variance =
          (point->normal_variance + target->normal_variance) / 4 + square(0.005);
      equations.phantom.noalias() += weight * variance * slide * slide.transpose();
      equations.squared_error += weight * error * error;
      equations.weight += weight;
      equations.inliers += std::abs(error) < kInlierDistance;
      continue;
    }
    equations.inliers += offset.squaredNorm() < square(1.5 * kInlierDistance);
    if (point->shape == Shape::kPost && target->shape == Shape::kPost) {
      const double weight = kPostWeight * robust(offset.squaredNorm(), scale);
      add(Point::UnitX(), weight), add(Point::UnitY(), weight);
    }
  }
  return equations;
}

// Takes out of the equations every direction that only noise constrains.
void drop_unconstrained(NormalEquations& equations) {
  const Matrix3 phantom = equations.phantom + 1e-3 * Matrix3::Identity();
  const Matrix3 root = phantom.llt().matrixL(), whiten = root.inverse();
  Eigen::SelfAdjointEigenSolver<Matrix3> solver;
  solver.computeDirect(whiten * equations.hessian * whiten.transpose());
  const Vector3 signal = (solver.eigenvalues().array() - kLeastSignalToNoise).max(0.0);
  const Vector3 kept = signal.array() / (signal.array() + kLeastSignalToNoise);
  const Matrix3 axes = root * solver.eigenvectors();
  equations.hessian = axes * signal.asDiagonal() * axes.transpose();
  equations.gradient =
      axes * kept.asDiagonal() * solver.eigenvectors().transpose() * whiten * equations.gradient;
}

}  // namespace

Match refine_match(const LocalMap& map, const Surface& scan, const Pose& start,
                   const Gaussian& prior) {
  const Matrix3 prior_information = prior.covariance.inverse();
  Match match{start};
  std::vector<Pair> pairs;
  pairs.reserve(scan.size());
  double scale = kFirstScale, moved_since_association = 1;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    if (moved_since_association > 0.015)
      associate(map, scan, match.pose, pairs), moved_since_association = 0;
    NormalEquations equations = linearise(pairs, match.pose, scale);
    drop_unconstrained(equations);
    // The lidar's noise is read from the residuals. A handful of points says little about it.
    const double variance =
        (equations.squared_error + 4 * square(kLastScale)) / (equations.weight + 4) + square(0.003);
    match.information = equations.hessian / variance;
    match.inliers = equations.inliers;
    const Vector3 step =
        -(match.information + prior_information).inverse() *
        (equations.gradient / variance + prior_information * (match.pose - prior.mean));
    match.pose = match.pose + step;

    const double moved = step.head<2>().norm() + 3 * std::abs(step.z());
    moved_since_association += moved;
    if (scale == kLastScale && moved < 1e-3) break;
    scale = std::max(kLastScale, std::min(scale * 0.7, 2 * moved));
  }
  return match;
}

}  // namespace daslam
