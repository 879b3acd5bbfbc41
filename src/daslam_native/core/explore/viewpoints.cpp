#include "explore/viewpoints.hpp"

#include <queue>

namespace daslam {
namespace {

// Within these path lengths, every second tile and every fourth has a place on the lattice.
constexpr float kFineReach = 2.5f, kCoarseReach = 6;
constexpr double kLookedFrom = 0.25;   // m about a keyframe
constexpr double kGivenUp = 0.5;       // m
constexpr float kSiteDiscount = 0.1f;  // per metre of path, to settle ties for the nearer

std::vector<int> places_to_try(const Terrain& terrain, const Roadmap& roadmap) {
  const GridFrame& frame = terrain.frame();
  // So that the lattice stays put when the grid grows.
  const Point shift = (frame.origin / (kTile * frame.resolution)).array().round();
  BitGrid tried_blocks(frame);
  std::vector<int> nodes;
  for (const int index : roadmap.reached()) {
    const Roadmap::Node& node = roadmap[index];
    const Cell at = node.tile + Cell{static_cast<int>(shift.x()), static_cast<int>(shift.y())};
    bool is_wanted = node.distance < kFineReach
                         ? !((at.x ^ at.y) & 1)
                         : node.distance < kCoarseReach && !((at.x | at.y) & 1);
    const Cell block{node.tile.x + (~at.x & 1), node.tile.y + (~at.y & 1)};
    if (!tried_blocks.has(block) && (terrain.frontier(node.tile) & node.cells))
      tried_blocks.add(block), is_wanted = true;
    if (is_wanted) nodes.push_back(index);
  }
  return nodes;
}

// Greedily, by the gain behind frontiers that no earlier site sees.
void choose_sites(std::vector<Viewpoint>& viewpoints, const Terrain& terrain,
                  const Roadmap& roadmap) {
  BitGrid claimed(terrain.frame());  // a bit per tile
  const auto worth = [&](std::size_t i, float gain) {
    return gain / (1 + kSiteDiscount * roadmap[viewpoints[i].node].distance);
  };
  std::priority_queue<std::pair<float, std::size_t>> queue;
  for (std::size_t i = 0; i < viewpoints.size(); ++i)
    queue.emplace(worth(i, viewpoints[i].view.gain), i);
  while (!queue.empty()) {
    const std::size_t i = queue.top().second;
    queue.pop();
    float gain = 0;
    for (const View::Glimpse& glimpse : viewpoints[i].view.glimpses)
      if (!claimed.has(glimpse.tile)) gain += glimpse.area;
    if (gain < kLeastGain) continue;
    if (!queue.empty() && worth(i, gain) < queue.top().first) {
      queue.emplace(worth(i, gain), i);
      continue;
    }
    viewpoints[i].own_gain = gain;
    for (const View::Glimpse& glimpse : viewpoints[i].view.glimpses) {
      claimed.add(glimpse.tile);
      for (const Cell side : kSides) claimed.add(glimpse.tile + side);
    }
  }
}

}  // namespace

std::vector<Viewpoint> find_viewpoints(Belief& belief, const Roadmap& roadmap,
                                       const std::vector<Point>& given_up) {
  const Terrain& terrain = belief.terrain();
  const auto is_near = [](const std::vector<Point>& others, const Point& place, double reach) {
    return std::any_of(others.begin(), others.end(), [&](const Point& other) {
      return (other - place).squaredNorm() < reach * reach;
    });
  };
  std::vector<Viewpoint> viewpoints;
  for (const int node : places_to_try(terrain, roadmap)) {
    const Point& place = roadmap[node].place;
    if (roadmap[node].distance < kLookedFrom) continue;
    View view = belief.view_from(place);
    if (view.gain >= kLeastGain && !is_near(given_up, place, kGivenUp) &&
        !is_near(belief.trail(), place, kLookedFrom))
      viewpoints.push_back({node, std::move(view)});
  }
  choose_sites(viewpoints, terrain, roadmap);
  std::stable_partition(viewpoints.begin(), viewpoints.end(),
                        [](const Viewpoint& each) { return each.own_gain > 0; });
  return viewpoints;
}

}  // namespace daslam
