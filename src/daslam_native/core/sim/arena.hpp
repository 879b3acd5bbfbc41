// A world as one kind of robot meets it from one start: what it can reach and what it can see.
#pragma once

#include <memory>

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
  int count_swept(const Scan& scan, const Pose& sensor, const BitGrid& unseen) const;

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
