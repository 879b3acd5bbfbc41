#include "batch/rollout.hpp"

#include "robot/shield.hpp"

namespace daslam {

Rollout::Rollout(std::shared_ptr<const Arena> arena, const SensorModel& sensors,
                 const SlamConfig& slam, const Pose& start, std::uint64_t seed, bool is_recording)
    : simulator_(std::move(arena), sensors, start, seed),
      belief_(std::make_shared<Belief>(simulator_.arena().robot(), slam, simulator_.time(),
                                       simulator_.odometry(), simulator_.scan())),
      is_recording_(is_recording) {
  take_sample({});
}

Spent Rollout::step_velocity(const Velocity& wanted, bool is_shielded) {
  Velocity command = wanted;
  if (is_shielded) {
    command = shield(wanted, belief_->robot(), belief_->near_obstacles());
    shield_interventions_ += command.linear != belief_->robot().limited(wanted).linear;
  }
  const double path_before = simulator_.path();
  simulator_.step(command);
  collisions_ += simulator_.collided();
  belief_->observe(simulator_.time(), simulator_.odometry(),
                   simulator_.has_new_scan() ? &simulator_.scan() : nullptr);
  take_sample(command);
  return {simulator_.path() - path_before, kStepSeconds, simulator_.collided()};
}

Spent Rollout::step_goal(const Goal& goal, double max_seconds) {
  Navigator navigator(goal);
  Spent total;
  Velocity command = navigator.drive(*belief_);
  do {
    const Spent step = step_velocity(command, true);
    total.metres += step.metres, total.seconds += step.seconds, total.collided = step.collided;
    command = navigator.drive(*belief_);
  } while (navigator.status() == GoalStatus::kDriving && !total.collided &&
           total.seconds + 1e-6 < max_seconds);
  total.status =
      navigator.status() == GoalStatus::kDriving ? GoalStatus::kInterrupted : navigator.status();
  return total;
}

void Rollout::take_sample(const Velocity& command) {
  const double uncertainty = d_optimality(belief_->covariance());
  d_optimality_sum_ += uncertainty;
  ++sample_count_;
  if (is_recording_)
    samples_.push_back({simulator_.time(), simulator_.pose(), belief_->slam().anchored_pose(),
                        command, simulator_.path(), simulator_.coverage().completeness(),
                        uncertainty});
}

}  // namespace daslam
