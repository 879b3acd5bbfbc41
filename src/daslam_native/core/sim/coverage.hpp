// How much of an arena's floor a lidar has truly swept, whichever simulator moves the robot.
#pragma once

#include <limits>
#include <memory>

#include "sim/arena.hpp"
#include "sim/discs.hpp"

namespace daslam {

// How far a run has come. NaN for a completeness that it has not reached.
struct Milestone {
  double path = std::numeric_limits<double>::quiet_NaN(), time = path;
};

class Coverage {
 public:
  explicit Coverage(std::shared_ptr<const Arena> arena);

  // Sweeps the floor from the robot's true pose, and returns the exact scan.
  const Scan& look_from(const Pose& robot, const Milestone& now, const Discs& in_the_way = {});

  const Arena& arena() const { return *arena_; }
  const BitGrid& unseen() const { return unseen_; }
  double swept_area() const {
    return static_cast<double>(swept_cells_) * arena_->world().frame().cell_area();
  }
  double completeness() const { return swept_area() / arena_->observable_area(); }
  const Milestone& reached_95() const { return reached_95_; }
  const Milestone& reached_99() const { return reached_99_; }

 private:
  std::shared_ptr<const Arena> arena_;
  Scan scan_;
  BitGrid unseen_;
  std::int64_t swept_cells_ = 0;
  Milestone reached_95_, reached_99_;
};

}  // namespace daslam
