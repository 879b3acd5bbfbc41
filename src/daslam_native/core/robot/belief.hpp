// All that a robot can know. Agents, the navigator and the shield read this and nothing else, and
// it is fed only with what real sensors give.
#pragma once

#include <memory>
#include <optional>

#include "grid/frontiers.hpp"
#include "grid/view.hpp"
#include "robot/near_obstacles.hpp"
#include "robot/robot_model.hpp"
#include "robot/wheel_watch.hpp"
#include "slam/slam.hpp"

namespace daslam {

class Belief {
 public:
  Belief(const RobotModel& robot, const SlamConfig& config, double time, const Pose& odometry,
         const Scan& scan);

  // `scan`, if any, was taken at `odometry`.
  void observe(double time, const Pose& odometry, const Scan* scan);
  // Takes the grid of another SLAM, such as slam_toolbox, in place of the built-in one, with the
  // robot's present pose in its frame. The built-in graph carries on, for the covariance.
  void adopt_map(const GridView& grid, const Pose& pose);
  void adopt_pose(const Pose& pose);
  // Adds what the live scan shows close by to the terrain for a while, where the map missed it.
  void mark_near_obstacles();
  // Replaces the keep-out and the range. Places where the robot has bumped stay.
  void set_bounds(Fence bounds);
  // Puts an earlier run's graph before this one's, and moves into its frame.
  void continue_from(const History& history, const Pose& frame);
  void forget_marks() { marks_expire_ = -1; }
  void finish_redrawing() { slam_.finish_redrawing(); }

  const RobotModel& robot() const { return robot_; }
  double time() const { return time_; }
  const Scan& scan() const { return scan_; }
  const NearObstacles& near_obstacles() const { return near_obstacles_; }
  const Fence& fence() const { return terrain_.fence(); }
  int bumps_in_a_row() const { return wheel_watch_.bumps_in_a_row(); }
  // The speed at which to back off from the last bump; 0 once that is done.
  double retreat() const { return time_ < retreat_until_ ? retreat_speed_ : 0; }
  const Slam& slam() const { return slam_; }

  // In the grid's frame.
  Pose in_map(const Pose& slam_pose) const {
    return outside_ ? outside_->from_slam * slam_pose : slam_pose;
  }
  Pose pose() const { return in_map(slam_.pose()); }
  Matrix3 covariance() const {
    return outside_ ? rotated(slam_.covariance(), outside_->from_slam.yaw) : slam_.covariance();
  }

  GridView grid() const;
  std::shared_ptr<const std::vector<std::int8_t>> grid_storage() const {
    return outside_ ? outside_->cells : slam_.map().storage();
  }
  const CellHistogram& histogram() const {
    return outside_ ? outside_->histogram : slam_.map().histogram();
  }
  double known_area() const {
    return static_cast<double>(histogram().known()) * grid().frame.cell_area();
  }

  // On the built-in map, whichever grid is in use.
  double own_known_area() const {
    return static_cast<double>(slam_.map().histogram().known()) *
           slam_.map().view().frame.cell_area();
  }

  // These are worked out when asked for, from the tiles that have changed.
  const Terrain& terrain();
  int terrain_revision() const { return terrain_revision_; }
  // The keyframes' positions, as of the last call to terrain().
  const std::vector<Point>& trail() const { return trail_; }
  View view_from(const Point& place) {
    const Terrain& ground = terrain();
    return daslam::view_from(grid(), ground, place, scan_.lidar->range_max);
  }
  // Those that the robot can reach.
  const std::vector<Frontier>& frontiers();
  // It also counts the frontiers of places where the robot has been: one that is shut in, by a door
  // or by a fault in its map, has not finished.
  double estimated_completeness();

 private:
  struct OutsideMap {
    GridFrame frame;
    std::shared_ptr<const std::vector<std::int8_t>> cells;
    CellHistogram histogram;
    Pose from_slam;
    bool is_read = false;
  };

  bool update_trail(bool from_scratch);
  void note_bump(int direction);
  void look_at_fence();

  RobotModel robot_;
  double time_;
  Scan scan_;
  NearObstacles near_obstacles_;
  WheelWatch wheel_watch_;
  double retreat_until_ = 0, retreat_speed_ = 0;
  Slam slam_;
  std::optional<OutsideMap> outside_;

  Terrain terrain_;
  int terrain_revision_ = 0, frontiers_revision_ = -1;
  std::vector<Frontier> frontiers_;
  std::vector<Point> trail_;
  int trail_revision_ = 0;
  std::vector<Point> marks_;
  double marks_expire_ = 0;
  bool marks_changed_ = false, fence_changed_ = false;
};

}  // namespace daslam
