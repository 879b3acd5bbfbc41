#include "robot/belief.hpp"

#include <utility>

#include "robot/shield.hpp"

namespace daslam {
namespace {

constexpr double kMarkReach = 0.35;  // m beyond the footprint
constexpr double kMarkSeconds = 120;
constexpr double kLongestStride = 2.5;  // m between keyframes, unless some between them have gone
constexpr double kBumpDepth = 0.1;      // m beyond the footprint, of the middle of what was hit
constexpr double kRetreat = 0.25, kRetreatSpeed = 0.12;  // m, m/s

}  // namespace

Belief::Belief(const RobotModel& robot, const SlamConfig& config, double time, const Pose& odometry,
               const Scan& scan)
    : robot_(robot),
      time_(time),
      scan_(scan),
      near_obstacles_(obstacle_reach(robot)),
      wheel_watch_(odometry, scan),
      slam_(config, odometry, scan),
      terrain_(robot.clearance()) {
  robot_.validate();
  near_obstacles_.move_to(odometry);
  near_obstacles_.add_scan(scan);
}

void Belief::observe(double time, const Pose& raw_odometry, const Scan* scan) {
  require_sane(raw_odometry);
  const Pose odometry = wheel_watch_.observe(raw_odometry, scan);
  slam_.add_odometry(odometry);
  near_obstacles_.move_to(odometry);
  time_ = time;
  if (scan) {
    scan_ = *scan;
    slam_.add_scan(scan_);
    near_obstacles_.add_scan(scan_);
  }
  if (const int direction = wheel_watch_.take_bump()) note_bump(direction);
  look_at_fence();
}

void Belief::note_bump(int direction) {
  Fence marked = fence();
  marked.block(pose() * Point(direction * (robot_.radius + kBumpDepth), 0));
  terrain_.set_fence(std::move(marked)), fence_changed_ = true;
  retreat_speed_ = -direction * std::min(kRetreatSpeed, robot_.max_speed);
  retreat_until_ = time_ + kRetreat / std::abs(retreat_speed_);
}

void Belief::look_at_fence() {
  if (!fence().is_empty())
    near_obstacles_.set_unseen(fence().points_around(pose(), near_obstacles_.reach()));
}

void Belief::set_bounds(Fence bounds) {
  for (const Point& place : fence().blocked()) bounds.block(place);
  terrain_.set_fence(std::move(bounds)), fence_changed_ = true;
  near_obstacles_.set_unseen({});
  look_at_fence();
}

void Belief::continue_from(const History& history, const Pose& frame) {
  require(!outside_, "a run on another SLAM's map cannot continue an earlier one");
  slam_.continue_from(history, frame);
  Fence moved;
  for (const Point& place : fence().blocked()) moved.block(frame * place);
  terrain_ = Terrain(robot_.clearance());
  terrain_.set_fence(std::move(moved));
  marks_.clear();
}

void Belief::adopt_map(const GridView& grid, const Pose& pose) {
  require_sane(pose);
  auto cells =
      std::make_shared<std::vector<std::int8_t>>(grid.cells, grid.cells + grid.frame.size());
  outside_ = OutsideMap{grid.frame, std::move(cells), CellHistogram(grid), {}};
  adopt_pose(pose);
}

void Belief::adopt_pose(const Pose& pose) {
  require(outside_.has_value(), "adopt a map before a pose in it");
  require_sane(pose);
  outside_->from_slam = pose * slam_.pose().inverse();
  look_at_fence();
}

void Belief::mark_near_obstacles() {
  const Pose here = pose();
  for (const Eigen::Vector2f& point : near_obstacles_.points())
    if (point.norm() < robot_.radius + kMarkReach)
      marks_.push_back(here * Point(point.cast<double>()));
  marks_expire_ = time_ + kMarkSeconds;
  marks_changed_ = true;
}

GridView Belief::grid() const {
  return outside_ ? GridView{outside_->frame, outside_->cells->data()} : slam_.map().view();
}

const Terrain& Belief::terrain() {
  const GridFrame old_frame = terrain_.frame();
  bool is_new = false, changed = false;
  if (outside_) {
    is_new = !std::exchange(outside_->is_read, true);
    if (is_new) terrain_.read(grid());
  } else {
    const std::vector<Cell> tiles = slam_.map().take_changed_tiles();
    terrain_.read(grid(), tiles);
    is_new = !(terrain_.frame() == old_frame), changed = !tiles.empty();
  }
  if (!marks_.empty() && time_ > marks_expire_) marks_.clear(), marks_changed_ = true;
  if (std::exchange(marks_changed_, false) || is_new)
    terrain_.set_extra_obstacles(marks_), changed = true;
  changed |= std::exchange(fence_changed_, false);
  if (update_trail(is_new) || changed) {
    terrain_.refresh();
    ++terrain_revision_;
  }
  return terrain_;
}

bool Belief::update_trail(bool from_scratch) {
  const std::vector<Pose>& poses = slam_.graph().poses();
  from_scratch |= trail_.size() > poses.size();
  if (std::exchange(trail_revision_, slam_.graph().revision()) != slam_.graph().revision())
    for (std::size_t i = 0; i < trail_.size() && !from_scratch; ++i)
      from_scratch = (in_map(poses[i]).position() - trail_[i]).norm() > terrain_.frame().resolution;
  if (from_scratch) trail_.clear(), terrain_.clear_trail();
  if (trail_.size() == poses.size()) return false;
  while (trail_.size() < poses.size()) {
    const Point next = in_map(poses[trail_.size()]).position();
    const bool was_carried = trail_.empty() || trail_.size() == slam_.inherited() ||
                             (next - trail_.back()).norm() > kLongestStride;
    terrain_.add_trail(was_carried ? next : trail_.back(), next);
    trail_.push_back(next);
  }
  return true;
}

const std::vector<Frontier>& Belief::frontiers() {
  const Terrain& ground = terrain();
  if (std::exchange(frontiers_revision_, terrain_revision_) != terrain_revision_)
    frontiers_ = find_frontiers(ground, ground.reachable(pose().position()), kLeastPocket);
  return frontiers_;
}

double Belief::estimated_completeness() {
  const Terrain& ground = terrain();
  BitGrid once_reachable = ground.reachable(pose().position());
  for (const Point& place : trail_)
    if (const Cell cell = ground.frame().cell_at(place); ground.passable().has(cell))
      once_reachable.add(cell);
  once_reachable.flood(ground.passable());
  return estimate_completeness(grid(), ground,
                               find_frontiers(ground, once_reachable, kLeastPocket));
}

}  // namespace daslam
