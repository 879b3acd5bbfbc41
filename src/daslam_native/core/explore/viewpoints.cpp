#include "explore/viewpoints.hpp"

#include <utility>

namespace daslam {
namespace {

// Within these path lengths, every second tile and every fourth has a place on the lattice.
constexpr float kFineReach = 2.5f, kCoarseReach = 6;
constexpr double kLookedFrom = 0.25;   // m about a keyframe
constexpr double kGivenUp = 0.5;       // m
constexpr float kSiteDiscount = 0.1f;  // per metre of path, to settle ties for the nearer

// Points filed by the square metre that holds them.
class FiledPoints {
 public:
  FiledPoints(const std::vector<Point>& points, const GridFrame& over)
      : points_(points),
        squares_{static_cast<int>(over.width * over.resolution) + 1,
                 static_cast<int>(over.height * over.resolution) + 1, 1, over.origin},
        first_(squares_.size(), -1) {
    for (const Point& point : points) {
      const Cell square = squares_.cell_at(point);
      const auto index = static_cast<int>(next_.size());
      next_.push_back(
          squares_.contains(square) ? std::exchange(first_[squares_.index(square)], index) : -1);
    }
  }

  bool has_within(double reach, const Point& place) const {
    bool found = false;
    TileBox{squares_.cell_at(place - Point::Constant(reach)),
            squares_.cell_at(place + Point::Constant(reach))}
        .for_each([&](Cell square) {
          for (int i = squares_.contains(square) ? first_[squares_.index(square)] : -1; i >= 0;
               i = next_[i])
            found |= (points_[i] - place).squaredNorm() < reach * reach;
        });
    return found;
  }

 private:
  const std::vector<Point>& points_;
  GridFrame squares_;
  std::vector<int> first_, next_;  // linked lists; -1 ends one
};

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

}  // namespace

std::vector<Viewpoint> find_viewpoints(Belief& belief, const Roadmap& roadmap,
                                       const std::vector<Point>& given_up) {
  const Terrain& terrain = belief.terrain();
  const auto is_near = [](const std::vector<Point>& others, const Point& place, double reach) {
    return std::any_of(others.begin(), others.end(), [&](const Point& other) {
      return (other - place).squaredNorm() < reach * reach;
    });
  };
  const FiledPoints trail(belief.trail(), terrain.frame());
  std::vector<int> nodes;
  std::vector<View> views;
  std::vector<float> appeals;
  for (const int node : places_to_try(terrain, roadmap)) {
    const Point& place = roadmap[node].place;
    if (roadmap[node].distance < kLookedFrom || trail.has_within(kLookedFrom, place)) continue;
    View view = belief.view_from(place);
    if (view.gain < kLeastGain || is_near(given_up, place, kGivenUp)) continue;
    nodes.push_back(node), views.push_back(std::move(view));
    appeals.push_back(1 / (1 + kSiteDiscount * roadmap[node].distance));
  }
  const std::vector<float> shares = share_out(views, appeals, terrain, kLeastGain);
  std::vector<Viewpoint> viewpoints;
  for (std::size_t i = 0; i < nodes.size(); ++i)
    viewpoints.push_back({nodes[i], std::move(views[i]), shares[i]});
  std::stable_partition(viewpoints.begin(), viewpoints.end(),
                        [](const Viewpoint& each) { return each.own_gain > 0; });
  return viewpoints;
}

}  // namespace daslam
