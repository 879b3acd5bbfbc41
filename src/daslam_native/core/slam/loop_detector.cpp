#include "slam/loop_detector.hpp"

#include <Eigen/LU>
#include <queue>

#include "common/vectorize.hpp"

namespace daslam {
namespace {

constexpr double kSquare = 4;        // m, of the index
constexpr double kSearchRadius = 2;  // m, plus the pose's uncertainty
constexpr double kLeastDetour = 7;   // m through the graph; a shorter loop adds little
constexpr int kNeighbours[] = {0, -2, 2, -4, 4, -7, 7};
constexpr SearchWindow kWidestWindow{4, 0.6};

constexpr double kLeastOverlap = 0.4;  // of the scan's points
constexpr int kLeastInliers = 30;
constexpr double kMostAmbiguity = 0.85;
constexpr double kMostConflict = 0.12;  // points in the other scan's clear space, per inlier

std::int64_t square_key(int x, int y) { return std::int64_t{x} * (std::int64_t{1} << 32) + y; }
int square_at(double coordinate) { return static_cast<int>(std::floor(coordinate / kSquare)); }

struct Visibility {
  int tested = 0;
  int in_view = 0;      // where `viewer` had a line of sight
  int in_conflict = 0;  // where it saw straight through
};

// Looks up every `stride`th point of `surface`, whose robot is at `pose` in the viewer's frame.
Visibility visibility(const Scan& viewer, const Surface& surface, const Pose& pose, float tolerance,
                      std::size_t stride) {
  const Lidar& lidar = *viewer.lidar;
  const SurfaceTransform to_lidar(lidar.mount.to(pose));
  const float zero = in_turns(lidar.angle_min);
  const auto beams_per_turn = static_cast<float>(2 * kPi / lidar.angle_increment);
  Visibility result;
  for (std::size_t i = 0; i < surface.size(); i += stride, ++result.tested) {
    const SurfacePoint point = to_lidar(surface[i]);
    const int beam = static_cast<int>(
        bearing_in_turns(point.position.x(), point.position.y(), zero) * beams_per_turn);
    if (beam < 1 || beam + 2 >= lidar.beams) continue;
    const float range = point.position.norm();
    float clear = lidar.range_max;
    for (int near = beam - 1; near <= beam + 2; ++near)
      clear = std::min(clear, viewer.clear_range(near));
    result.in_view +=
        range < viewer.clear_range(beam) + tolerance && point.normal.dot(point.position) < 0;
    result.in_conflict += range < clear - tolerance && point.shape != SurfacePoint::Shape::kPost;
  }
  return result;
}

// Shortest ways through the graph from its newest pose, searched only as far as they are asked for.
class Detours {
 public:
  explicit Detours(const PoseGraph& graph) : graph_(graph) {
    open_.push({0, graph.size() - 1, -1});
  }

  double length_to(int target) {
    while (!reached_.count(target)) {
      const Way way = open_.top();
      open_.pop();
      if (!reached_.emplace(way.pose, way).second) continue;
      for (const int index : graph_.edges_at(way.pose)) {
        const Edge& edge = graph_.edges()[index];
        // A turn on the spot has a length too, since its matches drift like any others.
        const double length =
            edge.to == edge.from + 1 ? std::max(edge.measured.position().norm(), 0.3) : 0.5;
        if (index != way.edge)
          open_.push({way.length + length, edge.from + edge.to - way.pose, index});
      }
    }
    return reached_.at(target).length;
  }

  // The newest pose's covariance relative to `target` by that way alone, so an upper bound.
  Matrix3 covariance_from(int target) const {
    const std::vector<Pose>& poses = graph_.poses();
    Matrix3 sum = Matrix3::Zero();
    for (int pose = target, index; (index = reached_.at(pose).edge) >= 0;) {
      const Edge& edge = graph_.edges()[index];
      sum += carried(rotated(edge.bound, poses[edge.from].yaw),
                     poses.back().position() - poses[edge.to].position());
      pose = edge.from + edge.to - pose;
    }
    return rotated(sum, -poses[target].yaw);
  }

 private:
  struct Way {
    double length;
    int pose, edge;  // where it ends, and by which edge
    bool operator<(const Way& other) const { return length > other.length; }
  };

  const PoseGraph& graph_;
  std::priority_queue<Way> open_;
  std::unordered_map<int, Way> reached_;
};

}  // namespace

void LoopDetector::catch_up(const PoseGraph& graph) {
  if (graph.revision() != filed_revision_) {
    for (auto& entry : keyframes_by_square_) entry.second.clear();
    filed_ = 0, filed_revision_ = graph.revision();
  }
  for (; filed_ < graph.size(); ++filed_) {
    const Pose& pose = graph.poses()[filed_];
    keyframes_by_square_[square_key(square_at(pose.x), square_at(pose.y))].push_back(filed_);
  }
}

std::vector<int> LoopDetector::keyframes_near(const Point& position, double radius,
                                              const PoseGraph& graph) const {
  std::vector<int> near;
  for (int x = square_at(position.x() - radius); x <= square_at(position.x() + radius); ++x)
    for (int y = square_at(position.y() - radius); y <= square_at(position.y() + radius); ++y)
      if (const auto found = keyframes_by_square_.find(square_key(x, y));
          found != keyframes_by_square_.end())
        for (const int index : found->second)
          if ((graph.poses()[index].position() - position).norm() < radius) near.push_back(index);
  return near;
}

std::optional<LoopDetector::Candidate> LoopDetector::choose_candidate(
    const Keyframes& keyframes, const PoseGraph& graph) const {
  const Pose& pose = graph.poses().back();
  const Surface& surface = keyframes.back().surface;
  const double slack = std::min(window_of(graph.newest_marginal(), 3).shift, kWidestWindow.shift);
  Detours detours(graph);
  int best = -1;
  double best_score = 0;
  for (const int index : keyframes_near(pose.position(), kSearchRadius + slack, graph)) {
    if (graph.size() - index < 15) continue;
    const Pose relative = graph.poses()[index].to(pose);
    const Visibility shared =
        visibility(keyframes[index].scan, surface, relative, static_cast<float>(0.3 + slack / 2),
                   surface.size() / 20 + 1);
    if (shared.in_view < 0.35 * shared.tested) continue;
    const double detour = detours.length_to(index);
    if (detour < kLeastDetour) continue;
    const double score = shared.in_view * std::log(detour) / (4 + relative.position().norm());
    if (score > best_score) best_score = score, best = index;
  }
  if (best < 0) return std::nullopt;
  return Candidate{
      best, {graph.poses()[best].to(pose), detours.covariance_from(best)}, detours.length_to(best)};
}

bool LoopDetector::is_confirmed(const Pose& corrected, const PoseGraph& graph) {
  const int newest = graph.size() - 1;
  if (suspicion_ && newest - suspicion_->keyframe < 10) {
    const Pose since = graph.poses()[suspicion_->keyframe].to(graph.poses()[newest]);
    const Vector3 gap = suspicion_->corrected * since - corrected;
    if (gap.head<2>().norm() < 0.15 && std::abs(gap.z()) < 0.03) return true;
  }
  suspicion_ = {newest, corrected};
  return false;
}

std::optional<Edge> LoopDetector::detect(const Keyframes& keyframes, const PoseGraph& graph) {
  catch_up(graph);
  const int newest = graph.size() - 1;
  const Keyframe& keyframe = keyframes.back();
  if (newest < next_attempt_ || keyframe.surface.size() < kLeastInliers) return std::nullopt;
  next_attempt_ = newest + 2;
  const std::optional<Candidate> candidate = choose_candidate(keyframes, graph);
  if (!candidate) return std::nullopt;

  // Real floors have errors that no covariance foresees, so the window also grows with the detour.
  const Gaussian& expected = candidate->expected;
  SearchWindow window = window_of(expected.covariance, 4);
  window = {std::min(window.shift + 0.005 * candidate->detour, kWidestWindow.shift),
            std::min(window.turn + 0.0005 * candidate->detour, kWidestWindow.turn)};
  const LocalMap map =
      local_map_around(keyframes, graph, candidate->keyframe, kNeighbours, newest - 10);
  Pose start = expected.mean;
  if (needs_search(keyframe.surface, window)) {
    const SearchResult found = search_match(map, keyframe.surface, start, window);
    if (found.ambiguity > kMostAmbiguity) return std::nullopt;
    start = found.pose;
  }
  // The edge must hold only what the scans say, so the prior merely pins unconstrained directions.
  const Match match =
      refine_match(map, keyframe.surface, start, {start, 0.04 * Matrix3::Identity()});
  if (match.inliers <
      std::max<double>(kLeastInliers, kLeastOverlap * static_cast<double>(keyframe.surface.size())))
    return std::nullopt;

  const Keyframe& old = keyframes[candidate->keyframe];
  const int conflicts =
      visibility(old.scan, keyframe.surface, match.pose, 0.2f, 1).in_conflict +
      visibility(keyframe.scan, old.surface, match.pose.inverse(), 0.2f, 1).in_conflict;
  if (conflicts > kMostConflict * match.inliers) return std::nullopt;

  const Vector3 correction = match.pose - expected.mean;
  const double shift = correction.head<2>().norm(), turn = std::abs(correction.z());
  if (shift > 1.5 * window.shift + 0.1 || turn > 1.5 * window.turn + 0.02) return std::nullopt;
  if ((shift > 0.2 || turn > 0.04) &&
      !is_confirmed(graph.poses()[candidate->keyframe] * match.pose, graph))
    return std::nullopt;

  const Matrix3 information = discounted(match.information);
  suspicion_.reset();
  next_attempt_ = newest + 3;
  return Edge{candidate->keyframe, newest, match.pose, information,
              (information + expected.covariance.inverse()).inverse()};
}

}  // namespace daslam
