#include "slam/slam.hpp"

#include <Eigen/LU>

namespace daslam {
namespace {

// The keyframes that a scan is matched to, counted back from the newest.
constexpr int kRecent[] = {-9, -6, -4, -2, -1, 0};
constexpr SearchWindow kWindowAfterSkid{0.8, 0.7};
// More than a wall gives as it first comes into range, which would fit any other wall nearby.
constexpr double kLeastSkidInliers = 60;
constexpr std::size_t kRedrawsPerScan = 48;
constexpr double kRedrawShift = 0.6;  // cells that a keyframe's walls may be out of place
constexpr double kRedrawLever = 3;    // m at which that is measured

// Past this many keyframes, those that add nothing to the map are kept only while they are recent.
constexpr double kSpareKeyframes = 1000, kKeyframesPerArea = 5;  // the second per m^2
constexpr double kLeastNews = 0.1;                               // m^2
constexpr int kMostPassing = 60, kShed = 20;

// The residuals hold the noise of both sides of a match, but the local map averages several
// keyframes. benchmarks/consistency.py checks these against the true error.
constexpr double kInformationGain = 2;
const Matrix3 kLeastMatchCovariance = Vector3(0.001, 0.001, 0.0004).cwiseAbs2().asDiagonal();

// How well one run's map has been laid on an earlier one's, until loop closures tie them.
const Matrix3 kJoinCovariance = Vector3(0.05, 0.05, 0.01).cwiseAbs2().asDiagonal();

}  // namespace

Matrix3 discounted(const Matrix3& information) {
  const Matrix3 raw = kInformationGain * information;
  const Matrix3 result = raw * (Matrix3::Identity() + kLeastMatchCovariance * raw).inverse();
  return (result + result.transpose()) / 2;
}

Slam::Slam(const SlamConfig& config, const Pose& odometry, const Scan& scan)
    : config_(config), graph_(odometry), odometry_(odometry), map_(config.resolution) {
  require(config.keyframe_distance >= 0.05 && config.keyframe_distance <= 2,
          "keyframe_distance must be 0.05 to 2 m");
  require(config.keyframe_turn >= 0.05 && config.keyframe_turn <= 1.5,
          "keyframe_turn must be 0.05 to 1.5 rad");
  require_sane(odometry);
  add_keyframe(scan, extract_surface(scan));
}

void Slam::add_odometry(const Pose& odometry) {
  require_sane(odometry);
  const Vector3 step = odometry - odometry_;
  odometry_ = odometry;
  motion_ = {keyframe_odometry_.to(odometry), motion_.distance + step.head<2>().norm(),
             motion_.turn + std::abs(step.z())};
  since_keyframe_ = odometry_model_.predict(motion_);
}

bool Slam::is_keyframe_due() const {
  const double distance = motion_.change.position().norm();
  const double turn_limit = config_.keyframe_turn * (lidar()->sees_all_round() ? 2 : 1);
  // A robot that stops to look must find what it sees on its map.
  const bool has_stopped =
      motion_.distance - distance_at_last_scan_ < 1e-4 && distance > config_.keyframe_distance / 3;
  return distance >= config_.keyframe_distance || std::abs(motion_.change.yaw) >= turn_limit ||
         has_stopped;
}

void Slam::add_scan(const Scan& scan) {
  if (is_keyframe_due()) {
    Surface surface = extract_surface(scan);
    const Gaussian change = match_to_recent(surface);
    odometry_model_.learn(motion_, change);
    graph_.extend(change.mean, change.covariance);
    add_keyframe(scan, std::move(surface));
  } else if (config_.match_every_scan && motion_.distance + motion_.turn > 0) {
    const double usual_overlap = usual_overlap_;
    since_keyframe_ = match_to_recent(extract_surface(scan));
    usual_overlap_ = usual_overlap;
  }
  distance_at_last_scan_ = motion_.distance;
  redraw(kRedrawsPerScan);
}

Gaussian Slam::match_to_recent(const Surface& surface) {
  const int newest = graph_.size() - 1;
  if (!recent_) recent_ = local_map_around(keyframes_, graph_, newest, kRecent, newest);
  Gaussian prior = odometry_model_.predict(motion_);
  if (surface.empty()) return prior;
  const auto overlap = [&](const Match& match) {
    return match.inliers / static_cast<double>(surface.size());
  };

  SearchWindow window = window_of(prior.covariance, 3);
  window = {std::min(window.shift, kWindowAfterSkid.shift),
            std::min(window.turn, kWindowAfterSkid.turn)};
  const Pose start = needs_search(surface, window)
                         ? search_match(*recent_, surface, prior.mean, window).pose
                         : prior.mean;
  Match match = refine_match(*recent_, surface, start, prior);

  // A poor fit is either a new view or a wheel that skidded. A far better fit nearby tells which.
  if (overlap(match) < 0.75 * usual_overlap_) {
    const Gaussian loose{prior.mean, prior.covariance + 0.04 * Matrix3::Identity()};
    const Pose found = search_match(*recent_, surface, prior.mean, kWindowAfterSkid).pose;
    const Match retry = refine_match(*recent_, surface, found, loose);
    if (retry.inliers > std::max(1.3 * match.inliers + 10, kLeastSkidInliers))
      match = retry, prior = loose;
  }
  usual_overlap_ += 0.1 * (overlap(match) - usual_overlap_);
  return {match.pose, (discounted(match.information) + prior.covariance.inverse()).inverse()};
}

void Slam::add_keyframe(const Scan& scan, Surface surface) {
  surface.shrink_to_fit();
  keyframes_.push_back({scan, std::move(surface)});
  recent_.reset();
  keyframe_odometry_ = odometry_;
  motion_ = {};
  since_keyframe_ = {{}, Matrix3::Zero()};
  if (config_.close_loops)
    if (const std::optional<Edge> loop = loop_detector_.detect(keyframes_, graph_)) {
      graph_.close_loop(*loop);
      queue_moved_keyframes();
    }
  drawn_at_.push_back(graph_.poses().back());
  const std::int64_t known = map_.histogram().known();
  map_.draw(scan, drawn_at_.back());
  shed_keyframes(static_cast<double>(map_.histogram().known() - known) *
                     square(config_.resolution) >
                 kLeastNews);
}

void Slam::shed_keyframes(bool has_shown_more) {
  const double area = static_cast<double>(map_.histogram().known()) * square(config_.resolution);
  const bool has_room = graph_.size() < kSpareKeyframes + kKeyframesPerArea * area;
  passing_ = has_shown_more || (has_room && !passing_) || !config_.close_loops ? 0 : passing_ + 1;
  if (passing_ < kMostPassing) return;
  const int first = graph_.size() - passing_;
  for (int i = first; i < first + kShed; ++i) map_.erase(keyframes_[i].scan, drawn_at_[i]);
  keyframes_.erase(keyframes_.begin() + first, keyframes_.begin() + first + kShed);
  drawn_at_.erase(drawn_at_.begin() + first, drawn_at_.begin() + first + kShed);
  graph_.remove(first, kShed);
  loop_detector_.forget(kShed);
  passing_ -= kShed;
  queue_moved_keyframes();
}

AnchoredPose Slam::anchored_pose() const {
  const int anchor = graph_.size() - 1 - passing_;
  return {anchor - inherited_, passing_ ? graph_.poses()[anchor].to(pose()) : since_keyframe_.mean};
}

void Slam::finish_redrawing() {
  const int revision = graph_.revision();
  graph_.settle();
  if (graph_.revision() != revision) queue_moved_keyframes(), recent_.reset();
  redraw(stale_.size());
}

History Slam::history() const {
  History all{{}, graph_.poses(), graph_.edges()};
  for (const Keyframe& keyframe : keyframes_) all.scans.push_back(keyframe.scan);
  return all;
}

void Slam::continue_from(const History& earlier, const Pose& frame) {
  require(!earlier.poses.empty() && earlier.scans.size() == earlier.poses.size(),
          "a history needs a scan for each pose");
  require_sane(frame);
  const auto count = static_cast<int>(earlier.poses.size());
  std::vector<Pose> poses = earlier.poses;
  std::vector<Edge> edges = earlier.edges;
  for (const Pose& pose : graph_.poses()) poses.push_back(frame * pose);
  edges.push_back({count - 1, count, poses[count - 1].to(poses[count]), kJoinCovariance.inverse()});
  for (const Edge& edge : graph_.edges())
    edges.push_back({edge.from + count, edge.to + count, edge.measured, edge.information});
  PoseGraph graph(std::move(poses), edges);
  OccupancyMap map(config_.resolution);
  Keyframes keyframes;
  for (const Scan& scan : earlier.scans) keyframes.push_back({scan, extract_surface(scan)});
  keyframes.insert(keyframes.end(), keyframes_.begin(), keyframes_.end());
  for (int i = 0; i < graph.size(); ++i) map.draw(keyframes[i].scan, graph.poses()[i]);

  graph_ = std::move(graph), map_ = std::move(map), keyframes_ = std::move(keyframes);
  drawn_at_ = graph_.poses(), inherited_ += count;
  stale_.clear(), recent_.reset(), loop_detector_ = {}, passing_ = 0;
}

void Slam::queue_moved_keyframes() {
  const std::vector<Pose>& poses = graph_.poses();
  stale_.clear();
  for (std::size_t i = 0; i < drawn_at_.size(); ++i) {
    const Vector3 shift = poses[i] - drawn_at_[i];
    if (shift.head<2>().norm() + kRedrawLever * std::abs(shift.z()) >
        kRedrawShift * config_.resolution)
      stale_.push_back(static_cast<int>(i));
  }
  const auto remoteness = [&](int i) {
    return (poses[i].position() - poses.back().position()).squaredNorm();
  };
  std::stable_sort(stale_.begin(), stale_.end(),
                   [&](int a, int b) { return remoteness(a) > remoteness(b); });
}

void Slam::redraw(std::size_t most) {
  for (; most > 0 && !stale_.empty(); --most, stale_.pop_back()) {
    const int index = stale_.back();
    map_.erase(keyframes_[index].scan, drawn_at_[index]);
    drawn_at_[index] = graph_.poses()[index];
    map_.draw(keyframes_[index].scan, drawn_at_[index]);
  }
}

}  // namespace daslam
