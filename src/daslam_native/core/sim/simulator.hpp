// One differential-drive robot in a world: its true motion, and what its sensors report.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "sim/coverage.hpp"
#include "sim/crowd.hpp"

namespace daslam {

struct SensorModel {
  double scan_rate = 0;    // Hz, at most one scan a step
  double range_sigma = 0;  // m
  // Systematic odometry errors. Each run draws a sign, and a size of 0.5 to 1.5 times these.
  double distance_scale_error = 0;
  double turn_scale_error = 0;
  double heading_drift = 0;  // rad per metre, as from unequal wheels
  // Random odometry errors, as standard deviations after one metre or one radian.
  double distance_noise = 0;  // m
  double heading_noise = 0;   // rad, from driving
  double turn_noise = 0;      // rad, from turning
  double latency = 0;         // s from a command to the wheels
  double dropout = 0;         // the share of beams that are lost
  double dark_share = 0;      // of the walls, which give no return from farther than 1.5 m
  double slips = 0;           // per 100 m
  double people = 0;          // per 100 m^2
};

class Simulator {
 public:
  Simulator(std::shared_ptr<const Arena> arena, const SensorModel& sensors, const Pose& start,
            std::uint64_t seed);

  // Holds `command` for one step. A robot that would touch a wall stops short of it instead.
  void step(const Velocity& command);

  // One that is low lies under the lidar. It holds the robot back while the wheels turn on.
  void add_obstacle(const Disc& disc, bool is_low);

  // What the robot senses. The odometry frame is laid over the world's at the start.
  const Pose& odometry() const { return odometry_; }
  const Scan& scan() const { return scan_; }
  bool has_new_scan() const { return has_new_scan_; }
  double time() const { return static_cast<double>(steps_) * kStepSeconds; }

  // Ground truth.
  const Arena& arena() const { return *arena_; }
  const Pose& pose() const { return pose_; }
  const Velocity& velocity() const { return velocity_; }
  double path() const { return path_; }
  bool collided() const { return collided_; }  // in the last step
  Coverage& coverage() { return coverage_; }
  const Coverage& coverage() const { return coverage_; }

 private:
  Velocity delayed(const Velocity& command);
  void move(const Velocity& command);
  bool is_slipping(double distance);
  void take_scan();
  void spoil_scan();
  Discs in_view() const;

  std::shared_ptr<const Arena> arena_;
  SensorModel sensors_;
  Random random_;
  double distance_scale_, turn_scale_, heading_drift_;
  Pose pose_, odometry_;
  Velocity velocity_;
  std::array<Velocity, 7> commands_{};  // newest first, as far back as the greatest latency
  Scan scan_;
  Coverage coverage_;
  Crowd crowd_;
  Discs low_, tall_;
  std::uint64_t dark_seed_;
  int slip_steps_ = 0;
  double slip_loss_ = 0, slip_veer_ = 0;  // of the distance, and in rad per metre
  std::int64_t steps_ = 0, scans_ = 0;
  double path_ = 0;
  bool collided_ = false, has_new_scan_ = true;
};

}  // namespace daslam
