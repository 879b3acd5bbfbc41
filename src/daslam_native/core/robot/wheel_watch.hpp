// Notices wheels that turn while the scan stays still, and takes that travel out of the odometry.
#pragma once

#include "common/scan.hpp"

namespace daslam {

class WheelWatch {
 public:
  WheelWatch(const Pose& odometry, const Scan& scan) : before_(odometry), scan_before_(scan) {}

  // Returns the odometry without the travel that the scans have denied.
  Pose observe(const Pose& odometry, const Scan* scan);
  // Once for each stretch of vain driving: 1 if that was forwards, -1 if backwards, and else 0.
  int take_bump();
  // Since the scans last showed the robot moving.
  int bumps_in_a_row() const { return bumps_in_a_row_; }

 private:
  Pose correction_, before_;
  Scan scan_before_;
  double vain_travel_ = 0;  // m, forwards
  int bumps_in_a_row_ = 0;
};

}  // namespace daslam
