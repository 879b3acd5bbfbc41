// One simulated robot at work. This is the only place where the simulator and the belief meet, and
// only sensor readings pass from one to the other.
#pragma once

#include <memory>

#include "robot/navigator.hpp"
#include "sim/simulator.hpp"

namespace daslam {

// What one decision cost, and how it ended.
struct Spent {
  double metres = 0, seconds = 0;
  bool collided = false;
  GoalStatus status = GoalStatus::kDriving;  // for a goal
};

class Rollout {
 public:
  struct Sample {
    double time;
    Pose truth;
    AnchoredPose estimate;
    Velocity command;  // that led here
    double path, completeness, d_optimality;
  };

  Rollout(std::shared_ptr<const Arena> arena, const SensorModel& sensors, const SlamConfig& slam,
          const Pose& start, std::uint64_t seed, bool is_recording);

  Spent step_velocity(const Velocity& command, bool is_shielded);
  // Always shielded, and takes at least one step. A collision ends it.
  Spent step_goal(const Goal& goal, double max_seconds);

  const std::shared_ptr<Belief>& belief() const { return belief_; }
  const Simulator& simulator() const { return simulator_; }
  const std::vector<Sample>& samples() const { return samples_; }
  int collisions() const { return collisions_; }
  int shield_interventions() const { return shield_interventions_; }
  double mean_d_optimality() const {
    return d_optimality_sum_ / static_cast<double>(sample_count_);
  }

 private:
  void take_sample(const Velocity& command);

  Simulator simulator_;
  std::shared_ptr<Belief> belief_;
  bool is_recording_;
  std::vector<Sample> samples_;
  int collisions_ = 0, shield_interventions_ = 0;
  std::int64_t sample_count_ = 0;
  double d_optimality_sum_ = 0;
};

}  // namespace daslam
