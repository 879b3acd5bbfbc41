// A world as one kind of robot meets it from one start: what it can reach and what it can see.
#pragma once

#include <memory>

#include "grid/scan_fan.hpp"
#include "robot/robot_model.hpp"
#include "sim/world.hpp"

namespace daslam {

class Arena {
 public:
  Arena(std::shared_ptr<const World> world, const RobotModel& robot,
        std::shared_ptr<const Lidar> lidar, const Point& start);

  const World& world() const { return *world_; }
  const RobotModel& robot() const { return robot_; }
  const std::shared_ptr<const Lidar>& lidar() const { return lidar_; }
  // Cells whose centre the robot's can reach.
  const BitGrid& reachable() const { return reachable_; }
  // Floor that the lidar can see from a reachable cell.
  const BitGrid& observable() const { return observable_; }
  double observable_area() const { return observable_area_; }

  // Removes from `unseen` the cells that a noiseless scan sweeps, and returns how many.
  int sweep(const Scan& scan, const Pose& sensor, BitGrid& unseen) const;
  // The same, but it passes them to visit(tile, cells) instead.
  template <typename Visit>
  int visit_swept(const Scan& scan, const Pose& sensor, const BitGrid& unseen, Visit visit) const {
    const Point at = world_->frame().in_cells(sensor.position());
    const ScanFan fan(scan, {at.x(), at.y(), sensor.yaw}, world_->frame().resolution, 0.5f);
    int swept = 0;
    fan.box().within(unseen.box()).for_each([&](Cell tile) {
      const TileBits remaining = unseen.tile(tile);
      if (const TileBits seen = remaining ? remaining & fan.clear_cells(tile) : 0)
        swept += count_bits(seen), visit(tile, seen);
    });
    return swept;
  }

 private:
  void find_reachable(const Point& start);
  void find_observable();

  std::shared_ptr<const World> world_;
  RobotModel robot_;
  std::shared_ptr<const Lidar> lidar_;
  BitGrid reachable_, observable_;
  double observable_area_ = 0;
};

}  // namespace daslam
