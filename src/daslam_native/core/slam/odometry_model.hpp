// Learns how a robot's odometry errs from the scan matches, so that SLAM needs no calibration and
// crosses a corridor or an empty hall on corrected odometry with an honest covariance.
#pragma once

#include "slam/scan_matcher.hpp"

namespace daslam {

// What odometry reports since the last keyframe.
struct Motion {
  Pose change;
  double distance = 0, turn = 0;  // totals, both positive
};

class OdometryModel {
 public:
  OdometryModel();

  Gaussian predict(const Motion& motion) const;
  // `measured` is the prediction fused with a scan match.
  void learn(const Motion& motion, const Gaussian& measured);

 private:
  // The error in x, y and yaw per metre forward, then per radian turned: wheel sizes, the track,
  // and where the lidar really sits. A Kalman filter tracks them.
  Eigen::Matrix<double, 6, 1> bias_;
  Eigen::Matrix<double, 6, 6> bias_covariance_;
  // The random part's variance per metre is their ratio. Both fade, so it follows the floor.
  Vector3 noise_sum_, noise_weight_;
  // Keyframes in a row whose match said little about each axis.
  Vector3 blind_streak_ = Vector3::Zero();
};

}  // namespace daslam
