#include "sim/arena.hpp"

namespace daslam {
Arena::Arena(std::shared_ptr<const World> world, const RobotModel& robot,
             std::shared_ptr<const Lidar> lidar, const Point& start)
    : world_(std::move(world)), robot_(robot), lidar_(std::move(lidar)) {
  robot_.validate();
  require(lidar_->mount.position().norm() < robot_.radius,
          "the lidar must be inside the footprint");
  require_sane({start.x(), start.y(), 0});
  require(!world_->collides(start, robot_.radius), "the robot does not fit at the start");
  find_reachable(start);
  find_observable();
  observable_area_ = static_cast<double>(observable_.count()) * world_->frame().cell_area();
}

int Arena::sweep(const Scan& scan, const Pose& sensor, BitGrid& unseen) const {
  return visit_swept(scan, sensor, unseen,
                     [&](Cell tile, TileBits seen) { unseen[tile] &= ~seen; });
}

void Arena::find_reachable(const Point& start) {
  const GridFrame& frame = world_->frame();
  BitGrid fits(frame);
  world_->floor().for_each([&](Cell cell) {
    if (!world_->collides(frame.centre(cell), robot_.radius)) fits.add(cell);
  });
  reachable_ = BitGrid(frame);
  reachable_.add(frame.cell_at(start));
  reachable_.spread(world_->floor(), fits.has(frame.cell_at(start)) ? 0 : 1);
  reachable_.flood(fits);
}

void Arena::find_observable() {
  const GridFrame& frame = world_->frame();
  // Whatever can be seen from inside the reachable floor can be seen from its rim.
  BitGrid unseen(frame), beyond(frame), rim(frame);
  unseen.box().for_each([&](Cell tile) {
    beyond[tile] = ~reachable_.tile(tile);
    unseen[tile] = world_->floor().tile(tile) & beyond[tile];
  });
  rim.box().for_each([&](Cell tile) { rim[tile] = reachable_.tile(tile) & beyond.beside(tile); });

  Scan scan{lidar_, std::vector<float>(lidar_->beams)};
  const auto look_from = [&](Cell cell) {
    // The robot can turn on the spot, so vary the heading.
    const Point at = frame.centre(cell);
    const Pose sensor = Pose{at.x(), at.y(), 2.4 * (cell.x + 3 * cell.y)} * lidar_->mount;
    world_->cast(*lidar_, sensor, scan.ranges.data());
    for (float& range : scan.ranges) range = std::max(range, lidar_->range_min);
    sweep(scan, sensor, unseen);
  };
  // A sparse pass sees nearly everything; the rest of the rim looks only into nooks beside it.
  rim.box().for_each([&](Cell tile) {
    const TileBits cells = rim.tile(tile);
    for_each_cell(tile, cells & (~cells + 1), look_from);
  });
  const int nook_reach = static_cast<int>(2 * robot_.radius / frame.resolution) / kTile + 1;
  rim.for_each([&](Cell cell) {
    TileBits nooks = 0;
    tiles_around(tile_of(cell), nook_reach).for_each([&](Cell tile) {
      nooks |= unseen.tile(tile);
    });
    if (nooks) look_from(cell);
  });

  observable_ = BitGrid(frame);
  observable_.box().for_each(
      [&](Cell tile) { observable_[tile] = world_->floor().tile(tile) & ~unseen.tile(tile); });
}

}  // namespace daslam
