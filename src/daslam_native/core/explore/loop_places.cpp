#include "explore/loop_places.hpp"

#include <queue>

namespace daslam {
namespace {

constexpr float kFarthestLoop = 15;   // m by path
constexpr float kLeastShortcut = 10;  // m, beyond twice the path
constexpr float kLeastDrift = 0.1f;   // m
constexpr double kApart = 2;          // m

// The shortest way through the graph from its newest pose.
struct Way {
  float length = 0, shift_variance = 0, turn_variance = 0;
  int pose = -1;

  bool operator<(const Way& other) const { return length > other.length; }
  // A random walk of the heading, over an arm as long as the way.
  float drift() const {
    return std::sqrt(std::abs(shift_variance + turn_variance * square(length) / 3));
  }
};

std::vector<Way> ways_through(const PoseGraph& graph) {
  std::vector<Way> ways(graph.size());
  std::priority_queue<Way> open;
  open.push({0, 0, 0, graph.size() - 1});
  while (!open.empty()) {
    const Way way = open.top();
    open.pop();
    if (ways[way.pose].pose >= 0) continue;
    ways[way.pose] = way;
    for (const int index : graph.edges_at(way.pose)) {
      const Edge& edge = graph.edges()[index];
      Way next = way;
      next.pose = edge.from + edge.to - way.pose;
      if (ways[next.pose].pose >= 0) continue;
      next.length += static_cast<float>(edge.measured.position().norm());
      if (edge.to == edge.from + 1) {
        const Eigen::Vector3f variances = edge.bound.diagonal().cast<float>();
        next.shift_variance += variances.head<2>().sum(), next.turn_variance += variances.z();
      }
      open.push(next);
    }
  }
  return ways;
}

}  // namespace

std::vector<LoopPlace> find_loop_places(Belief& belief, const Roadmap& roadmap,
                                        const std::vector<Point>& tried, std::size_t most) {
  std::vector<LoopPlace> found;
  for (const Way& way : ways_through(belief.slam().graph())) {
    const int node = way.drift() < kLeastDrift ? -1 : roadmap.node_at(belief.trail()[way.pose]);
    if (node < 0) continue;
    const float distance = roadmap[node].distance;
    if (distance > 0.5f && distance < kFarthestLoop && way.length > 2 * distance + kLeastShortcut)
      found.push_back({node, way.length, way.drift()});
  }
  const auto worth = [&](const LoopPlace& each) {
    return each.drift / (roadmap[each.node].distance + 2);
  };
  std::stable_sort(found.begin(), found.end(),
                   [&](const LoopPlace& a, const LoopPlace& b) { return worth(a) > worth(b); });
  std::vector<Point> taken = tried;
  std::vector<LoopPlace> chosen;
  for (const LoopPlace& each : found) {
    const Point& place = roadmap[each.node].place;
    if (chosen.size() < most && std::none_of(taken.begin(), taken.end(), [&](const Point& other) {
          return (other - place).norm() < kApart;
        }))
      chosen.push_back(each), taken.push_back(place);
  }
  return chosen;
}

}  // namespace daslam
