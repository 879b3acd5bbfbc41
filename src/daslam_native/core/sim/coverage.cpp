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

double Coverage::unseen_from(const Pose& robot) const {
  const World& world = arena_->world();
  const Pose sensor = robot * scan_.lidar->mount;
  if (!world.floor().has(world.frame().cell_at(sensor.position()))) return 0;
  Scan scan = scan_;
  world.cast(*scan.lidar, sensor, scan.ranges.data());
  return arena_->count_swept(scan, sensor, unseen_) * world.frame().cell_area();
}

}  // namespace daslam
