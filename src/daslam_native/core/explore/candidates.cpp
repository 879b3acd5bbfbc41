#include "explore/candidates.hpp"

#include <limits>

#include "explore/loop_places.hpp"
#include "explore/tour.hpp"
#include "explore/viewpoints.hpp"
#include "grid/presumed_walls.hpp"
#include "grid/wings.hpp"

namespace daslam {
namespace {

constexpr std::size_t kMostSites = 48, kSiteRows = 13, kViewRows = 21, kLoopRows = 2;
static_assert(1 + kViewRows + kLoopRows == Candidates::kRows);
constexpr float kWorthAVisit = 0.8f, kLarge = 4;  // m^2
constexpr float kFar = 100;                       // m, for a length that does not exist

// A convex outline, by how far it reaches in each of some directions.
class Hull {
 public:
  explicit Hull(const Roadmap& roadmap) {
    for (int i = 0; i < kDirections; ++i)
      normals_.row(i) = Pose{0, 0, i * 2 * kPi / kDirections} * Point(1, 0);
    for (const int node : roadmap.reached())
      if (roadmap[node].cells != kWholeTile)
        reach_ = reach_.cwiseMax(normals_ * roadmap[node].place);
  }
  double distance_outside(const Point& place) const {
    return std::min<double>((normals_ * place - reach_).maxCoeff(), kFar);
  }

 private:
  static constexpr int kDirections = 32;
  Eigen::Matrix<double, kDirections, 2> normals_;
  Eigen::Matrix<double, kDirections, 1> reach_ = decltype(reach_)::Constant(-1e9);
};

// The most promising sites, and then other viewpoints that are apart from them and each other.
// Those before `rows` are on offer; the sites after it only shape the tours.
struct Shortlist {
  std::vector<const Viewpoint*> all;
  std::size_t rows = 0;
};

Shortlist shortlist(const std::vector<Viewpoint>& viewpoints, const Roadmap& roadmap) {
  std::vector<std::pair<float, const Viewpoint*>> ranked;
  for (const Viewpoint& each : viewpoints)
    ranked.emplace_back(std::sqrt(each.own_gain > 0 ? each.own_gain : each.view.gain) /
                            (roadmap[each.node].distance + 1.4f),
                        &each);
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<const Viewpoint*> sites, chosen;
  for (const auto& [worth, each] : ranked)
    if (each->own_gain > 0 && sites.size() < kMostSites) sites.push_back(each);
  const auto offered =
      sites.begin() + static_cast<std::ptrdiff_t>(std::min(sites.size(), kSiteRows));
  chosen.assign(sites.begin(), offered);
  for (const auto& entry : ranked) {
    if (chosen.size() == kViewRows) break;
    const Roadmap::Node& node = roadmap[entry.second->node];
    const auto is_beside = [&](const Viewpoint* other) {
      return (roadmap[other->node].place - node.place).norm() < 0.55 + 0.2 * node.distance;
    };
    if (entry.second->own_gain == 0 && std::none_of(chosen.begin(), chosen.end(), is_beside))
      chosen.push_back(entry.second);
  }
  const std::size_t rows = chosen.size();
  chosen.insert(chosen.end(), offered, sites.end());
  return {chosen, rows};
}

// The robot is place 0, and the rows follow.
struct Places {
  std::vector<int> nodes;
  std::vector<float> own_gains;
  Eigen::MatrixXf between;

  Tour tour(float least_gain) const {
    std::vector<int> stops{0};
    for (int i = 1; i < between.rows(); ++i)
      if (own_gains[i] >= least_gain) stops.push_back(i);
    return Tour(between, stops);
  }
};

void describe_view(CandidateFeatures& row, const Viewpoint& viewpoint, const GridView& grid,
                   const Hull& hull) {
  const View& view = viewpoint.view;
  const Surroundings beyond = surroundings_of(grid, view.focus);
  row.is_view = 1;
  row.gain = view.gain, row.shallow_gain = view.shallow_gain, row.middle_gain = view.middle_gain;
  row.enclosed_gain = view.enclosed_gain, row.frontier_distance = view.frontier_distance;
  row.free_area = view.free_area, row.nearest_wall = view.nearest_wall;
  row.unknown_beyond = beyond.unknown_area;
  row.walls_beyond = beyond.wall_share, row.floor_beyond = beyond.floor_share;
  row.outside = static_cast<float>(hull.distance_outside(view.focus));
}

void describe_way(CandidateFeatures& row, int node, const Roadmap& roadmap, const Belief& belief,
                  const Memory& memory) {
  const Pose pose = belief.pose();
  const Point& place = roadmap[node].place;
  const Point ahead = pose.inverse() * roadmap.node_after(0.8f, node).place;
  const auto straight_to = [&](const Point& other) {
    return static_cast<float>((other - place).norm());
  };
  row.distance = roadmap[node].distance;
  row.bend = std::max(row.distance - straight_to(pose.position()), 0.0f);
  row.turn = static_cast<float>(std::abs(std::atan2(ahead.y(), ahead.x())));
  row.from_last_goal = memory.last_goal ? straight_to(*memory.last_goal) : kFar;
  double nearest = square(kFar);
  for (const Point& past : belief.trail())
    nearest = std::min(nearest, (past - place).squaredNorm());
  row.from_trail = static_cast<float>(std::sqrt(nearest));
}

void describe_company(CandidateFeatures& row, int place, const Places& places) {
  float weights = 1e-3f;
  row.to_larger = kFar;
  for (int site = 1; site < places.between.rows(); ++site) {
    const float gain = places.own_gains[site];
    if (site == place || gain == 0) continue;
    const float from_robot = places.between(0, site), onward = places.between(place, site);
    const float farther = std::clamp((onward - from_robot) / row.distance, -1.0f, 1.0f);
    if (gain > row.likely_gain) row.to_larger = std::min(row.to_larger, onward);
    row.advantage += std::sqrt(gain) * farther, weights += std::sqrt(gain);
    row.gain_behind += gain * std::exp(std::min(from_robot - row.distance - onward, 0.0f));
    (gain < kLarge ? row.small_gain_left : row.large_gain_left) +=
        gain * std::max(farther, 0.0f) * std::exp(-from_robot / 5);
  }
  row.advantage /= weights;
}

Situation describe_situation(const Belief& belief, const std::vector<Viewpoint>& viewpoints) {
  Situation now;
  now.floor_area = static_cast<float>(static_cast<double>(belief.histogram().free()) *
                                      belief.grid().frame.cell_area());
  for (const Viewpoint& each : viewpoints) {
    now.hidden_share += each.own_gain / now.floor_area;
  }
  now.position_sigma =
      static_cast<float>(std::sqrt(std::abs(belief.covariance().topLeftCorner<2, 2>().trace())));
  now.lidar_range = belief.scan().lidar->range_max;
  return now;
}

// `estimate` receives the estimated completeness, if little enough is in view for that to matter.
Candidates describe(Belief& belief, const Memory& memory, bool offers_loops, const Roadmap& roadmap,
                    const std::vector<Viewpoint>& viewpoints, const BitGrid& presumed,
                    double& estimate) {
  Candidates found;
  found.situation = describe_situation(belief, viewpoints);
  found.places.rowwise() = belief.pose().position().transpose();
  found.rows[0].is_stop = viewpoints.empty();
  if (viewpoints.empty()) return found;

  const Shortlist views = shortlist(viewpoints, roadmap);
  const Hull hull(roadmap);
  Places places{{roadmap.reached().front()}, {0}, {}};
  const auto add_place = [&](int node, float own_gain) {
    places.nodes.push_back(node), places.own_gains.push_back(own_gain);
  };
  const auto add_view = [&](const Viewpoint& each) {
    const float likely = gain_before(each.view, presumed),
                own = each.own_gain * likely / each.view.gain;
    add_place(each.node, own);
    found.situation.likely_share += own / found.situation.floor_area;
    if (own < kLarge) found.situation.small_share += own / found.situation.floor_area;
    return likely;
  };
  for (std::size_t i = 0; i < views.rows; ++i) {
    CandidateFeatures& row = found.rows[i + 1];
    describe_view(row, *views.all[i], belief.grid(), hull);
    row.likely_gain = add_view(*views.all[i]), row.own_gain = places.own_gains.back();
  }
  for (const LoopPlace& loop :
       offers_loops ? find_loop_places(belief, roadmap, memory.loops_tried, kLoopRows)
                    : std::vector<LoopPlace>{}) {
    CandidateFeatures& row = found.rows[places.nodes.size()];
    row.is_loop = 1, row.loop_detour = loop.detour, row.loop_drift = loop.drift;
    add_place(loop.node, 0);
  }
  const auto rows = static_cast<int>(places.nodes.size());
  for (std::size_t i = views.rows; i < views.all.size(); ++i) add_view(*views.all[i]);
  // However large the floor, a room or a corridor not yet entered may lead to as much again.
  const bool are_all_small =
      *std::max_element(places.own_gains.begin(), places.own_gains.end()) < kLarge;
  if (estimate == 0 && are_all_small && found.situation.likely_share < 2 * (1 - kComplete))
    estimate = belief.estimated_completeness();
  found.rows[0].is_stop = estimate >= kComplete;
  places.between = roadmap.distances_between(places.nodes);
  for (int i = 1; i < places.between.rows(); ++i)
    places.between(0, i) = places.between(i, 0) = roadmap[places.nodes[i]].distance;

  const Tour long_tour = places.tour(kWorthAVisit), short_tour = places.tour(kLarge);
  found.situation.long_tour = long_tour.length(), found.situation.short_tour = short_tour.length();
  found.between.topLeftCorner(rows, rows) = places.between.topLeftCorner(rows, rows);
  for (int i = 1; i < rows; ++i) {
    CandidateFeatures& row = found.rows[i];
    found.places.row(i) = roadmap[places.nodes[i]].place;
    const Roadmap::Node& end =
        roadmap.node_after(leg_towards(roadmap[places.nodes[i]].distance), places.nodes[i]);
    found.legs[i] = {end.place, end.distance};
    describe_way(row, places.nodes[i], roadmap, belief, memory);
    describe_company(row, i, places);
    row.long_tour_now = long_tour.cost_now(i), row.short_tour_now = short_tour.cost_now(i);
    row.long_tour_later = std::min(long_tour.cost_later(i), kFar);
    row.short_tour_later = std::min(short_tour.cost_later(i), kFar);
  }
  return found;
}

}  // namespace

Candidates find_candidates(Belief& belief, const Memory& memory, bool offers_loops) {
  const Roadmap roadmap(belief.terrain(), belief.pose().position());
  const std::vector<Viewpoint> viewpoints = find_viewpoints(belief, roadmap, memory.given_up);
  const BitGrid presumed = presume_walls(belief.terrain());
  double estimate = 0;
  const auto table_of = [&](const std::vector<Viewpoint>& offered) {
    return describe(belief, memory, offers_loops, roadmap, offered, presumed, estimate);
  };
  const Candidates found = table_of(viewpoints);
  if (estimate != kCompleteButForWings) return found;
  // Only such corners keep the map from being finished, so nothing else is worth a drive.
  std::vector<Viewpoint> corners;
  for (const Viewpoint& each : viewpoints)
    if (each.own_gain > 0 && may_hide_wing(belief.grid(), roadmap[each.node].place, each.view,
                                           gain_before(each.view, presumed)))
      corners.push_back(each);
  return corners.empty() ? found : table_of(corners);
}

}  // namespace daslam
