// Graph SLAM from scans and odometry, and nothing else.
#pragma once

#include <optional>

#include "grid/occupancy_map.hpp"
#include "slam/loop_detector.hpp"
#include "slam/odometry_model.hpp"

namespace daslam {

struct SlamConfig {
  double resolution = 0.05;         // m
  double keyframe_distance = 0.35;  // m
  double keyframe_turn = 0.5;       // rad; twice this for a lidar that sees all round
  bool close_loops = true;
  // Between keyframes the pose follows odometry, unless this is set. It changes no keyframe.
  bool match_every_scan = false;
};

// A pose that later corrections carry along.
struct AnchoredPose {
  int keyframe = 0;  // counted from this run's first
  Pose offset;
};

// All that another run needs to go on from this one.
struct History {
  std::vector<Scan> scans;
  std::vector<Pose> poses;
  std::vector<Edge> edges;
};

class Slam {
 public:
  // The map's frame is the odometry's at this first scan.
  Slam(const SlamConfig& config, const Pose& odometry, const Scan& scan);

  void add_odometry(const Pose& odometry);
  // A scan taken at the latest odometry.
  void add_scan(const Scan& scan);
  // After a closure the grid is corrected over the next scans, nearest parts first. This does the
  // rest now.
  void finish_redrawing();
  bool is_redrawing() const { return !stale_.empty(); }

  History history() const;
  // Puts `earlier` before this run's keyframes. `frame` is this map's in that one's, which it
  // takes.
  void continue_from(const History& earlier, const Pose& frame);
  // How many keyframes came from earlier runs.
  std::size_t inherited() const { return static_cast<std::size_t>(inherited_); }

  AnchoredPose anchored_pose() const;
  Pose resolve(const AnchoredPose& pose) const {
    return graph_.poses().at(pose.keyframe + inherited_) * pose.offset;
  }
  Pose pose() const { return graph_.poses().back() * since_keyframe_.mean; }
  Matrix3 covariance() const {
    return graph_.marginal_after(since_keyframe_.mean, since_keyframe_.covariance);
  }
  const std::shared_ptr<const Lidar>& lidar() const { return keyframes_.back().scan.lidar; }
  const PoseGraph& graph() const { return graph_; }
  const OccupancyMap& map() const { return map_; }
  OccupancyMap& map() { return map_; }

 private:
  bool is_keyframe_due() const;
  Gaussian match_to_recent(const Surface& surface);
  void add_keyframe(const Scan& scan, Surface surface);
  void shed_keyframes(bool has_shown_more);
  void queue_moved_keyframes();
  void redraw(std::size_t most);

  SlamConfig config_;
  PoseGraph graph_;
  Keyframes keyframes_;
  int inherited_ = 0;
  int passing_ = 0;  // the latest keyframes, which may go again
  OdometryModel odometry_model_;
  LoopDetector loop_detector_;
  std::optional<LocalMap> recent_;  // in the newest keyframe's frame
  double usual_overlap_ = 0.7;

  Pose odometry_, keyframe_odometry_;
  Motion motion_;
  double distance_at_last_scan_ = 0;
  Gaussian since_keyframe_{{}, Matrix3::Zero()};

  OccupancyMap map_;
  std::vector<Pose> drawn_at_;
  std::vector<int> stale_;  // keyframes to redraw, the most urgent last
};

}  // namespace daslam
