#include "slam/odometry_model.hpp"

#include <Eigen/LU>

namespace daslam {
namespace {

using BiasVector = Eigen::Matrix<double, 6, 1>;

constexpr double kMetresPerRadian = 0.3;  // a turn adds as much noise as this much driving
constexpr double kMemory = 0.95;          // per well-matched keyframe
constexpr double kFirstGuessWeight = 0.3;

// Before any match: poor odometry, as standard deviations.
const BiasVector kFirstBiasSigma = (BiasVector() << 0.02, 0.02, 0.02, 0.05, 0.05, 0.04).finished();
const Vector3 kFirstNoiseSigma(0.03, 0.03, 0.04);
const Vector3 kLeastNoiseSigma(0.002, 0.001, 0.001);

Eigen::Matrix<double, 3, 6> bias_jacobian(const Motion& motion) {
  Eigen::Matrix<double, 3, 6> jacobian;
  jacobian << motion.change.x * Matrix3::Identity(), motion.change.yaw * Matrix3::Identity();
  return jacobian;
}

double effort(const Motion& motion) { return motion.distance + kMetresPerRadian * motion.turn; }

}  // namespace

OdometryModel::OdometryModel()
    : bias_(BiasVector::Zero()),
      bias_covariance_(kFirstBiasSigma.cwiseAbs2().asDiagonal()),
      noise_sum_(kFirstGuessWeight * kFirstNoiseSigma.cwiseAbs2()),
      noise_weight_(Vector3::Constant(kFirstGuessWeight)) {}

Gaussian OdometryModel::predict(const Motion& motion) const {
  const auto jacobian = bias_jacobian(motion);
  // An unknown bias repeats itself: n steps have n^2 times its variance, so the next adds 2n + 1.
  const Vector3 repeats = (1 + 2 * blind_streak_.array()).sqrt();
  Matrix3 covariance = repeats.asDiagonal() * jacobian * bias_covariance_ * jacobian.transpose() *
                       repeats.asDiagonal();
  covariance.diagonal() +=
      effort(motion) *
      noise_sum_.cwiseQuotient(noise_weight_).cwiseMax(kLeastNoiseSigma.cwiseAbs2());
  covariance.diagonal().array() += 1e-12;
  return {motion.change + jacobian * bias_, covariance};
}

void OdometryModel::learn(const Motion& motion, const Gaussian& measured) {
  if (effort(motion) < 0.02) return;
  const Gaussian predicted = predict(motion);
  const Matrix3 information = predicted.covariance.inverse();
  const Matrix3 explained = predicted.covariance - measured.covariance;
  // Clipped at 3 sigma, so that one skid does not pass for the robot's nature.
  Vector3 correction = measured.mean - predicted.mean;
  correction /= std::max(1.0, std::sqrt(correction.dot(information * correction)) / 3);

  const auto jacobian = bias_jacobian(motion);
  const Vector3 from_bias = (jacobian * bias_covariance_ * jacobian.transpose()).diagonal();
  for (int axis = 0; axis < 3; ++axis) {
    const double observed =
        std::clamp(explained(axis, axis) / predicted.covariance(axis, axis), 0.0, 1.0);
    const double from_noise =
        square(correction[axis]) * (1 - from_bias[axis] / predicted.covariance(axis, axis));
    const double kept = 1 - (1 - kMemory) * observed;
    noise_sum_[axis] = kept * noise_sum_[axis] + from_noise / effort(motion);
    noise_weight_[axis] = kept * noise_weight_[axis] + observed;
    blind_streak_[axis] = observed < 0.1 ? blind_streak_[axis] + 1 : 0;
  }

  const Eigen::Matrix<double, 6, 3> gain = bias_covariance_ * jacobian.transpose() * information;
  bias_ += gain * correction;
  bias_covariance_ -= gain * explained * gain.transpose();
  bias_covariance_ = (bias_covariance_ + bias_covariance_.transpose()).eval() / 2;
  bias_covariance_.diagonal().array() += square(5e-5) * effort(motion);
}

}  // namespace daslam
