#include "sim/coverage.hpp"

namespace daslam {

Coverage::Coverage(std::shared_ptr<const Arena> arena)
    : arena_(std::move(arena)),
      scan_{arena_->lidar(), std::vector<float>(arena_->lidar()->beams)},
      unseen_(arena_->observable()) {}

const Scan& Coverage::look_from(const Pose& robot, const Milestone& now, const Discs& in_the_way) {
  const Pose sensor = robot * scan_.lidar->mount;
  arena_->world().cast(*scan_.lidar, sensor, scan_.ranges.data());
  cast_on(in_the_way, sensor, scan_);
  swept_cells_ += arena_->sweep(scan_, sensor, unseen_);
  if (completeness() >= 0.95 && std::isnan(reached_95_.path)) reached_95_ = now;
  if (completeness() >= 0.99 && std::isnan(reached_99_.path)) reached_99_ = now;
  return scan_;
}

}  // namespace daslam
