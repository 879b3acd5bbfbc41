#include "grid/view.hpp"

#include <array>
#include <queue>

#include "grid/grid_ray.hpp"

namespace daslam {
namespace {

constexpr int kMostRays = 128;
constexpr double kLongestRange = 8;  // m; farther off, the rays pass either side of a door
// A ray that meets the unknown nearer to a wall than this has only found a chink in it.
constexpr double kLeastOpening = 0.06;  // m
constexpr double kSurroundingsRange = 6;

const std::array<Point, kMostRays> kDirections = [] {
  std::array<Point, kMostRays> directions;
  for (int i = 0; i < kMostRays; ++i)
    directions[i] = Pose{0, 0, (i + 0.5) * 2 * kPi / kMostRays} * Point(1, 0);
  return directions;
}();

// Of the rays that have any gain, the one with the most in the eighth of a turn about it.
int richest_ray(const std::array<float, kMostRays>& gains, int rays) {
  int best = 0;
  float most = 0;
  for (int ray = 0; ray < rays; ++ray) {
    if (gains[ray] == 0) continue;
    float sum = gains[ray];
    for (int near = ray - rays / 16; near <= ray + rays / 16; ++near)
      sum += gains[near & (rays - 1)];
    if (sum > most) most = sum, best = ray;
  }
  return best;
}

}  // namespace

View view_from(const GridView& grid, const Terrain& terrain, const Point& place, double range) {
  View view;
  if (!is_free(grid.at(grid.frame.cell_at(place)))) return view;
  range = std::min(range, kLongestRange);
  const int rays = range > 5 ? kMostRays : kMostRays / 2, stride = kMostRays / rays;
  const auto sector = [share = static_cast<float>(kPi / rays)](float from, float to) {
    return share * (to * to - from * from);
  };
  std::array<float, kMostRays> gains{}, focus_distances{};
  const Point start = terrain.frame().in_cells(place);
  const auto cells_per_metre = static_cast<float>(1 / terrain.frame().resolution);
  view.cell = start.cast<float>();
  view.nearest_wall = static_cast<float>(range);
  for (int i = 0; i < rays; ++i) {
    const Point& direction = kDirections[i * stride];
    GridRay ray(grid, place, direction);
    for (bool goes_on = true; goes_on;) {
      const float floor_from = ray.distance();
      goes_on = ray.pass(is_free, range);
      const float from = ray.distance();
      view.free_area += sector(floor_from, from);
      if (!goes_on) break;
      const Point at = start + (from - ray.step_length()) * cells_per_metre * direction;
      const Cell edge{static_cast<int>(at.x()), static_cast<int>(at.y())};
      if (is_occupied(ray.value()) ||
          terrain.clearance(edge) * Terrain::kClearanceStep < kLeastOpening) {
        view.wall_share += 1.0f / static_cast<float>(rays);
        view.nearest_wall = std::min(view.nearest_wall, from);
        break;
      }
      goes_on = ray.pass(is_unknown, std::min<double>(range, from + Terrain::kUnknownDepth));
      const float to = ray.distance(), area = sector(from, to);
      view.gain += area, view.frontier_distance += area * from;
      view.shallow_gain += sector(from, std::min(to, from + 0.5f));
      view.middle_gain += sector(from, std::min(to, from + 1.5f));
      if (goes_on) view.enclosed_gain += area;
      view.glimpses.reserve(rays);
      view.glimpses.push_back({tile_of(edge), area, direction.cast<float>(), from * cells_per_metre,
                               to * cells_per_metre});
      if (area > gains[i])
        gains[i] = area, focus_distances[i] = std::min((from + to) / 2, from + 1);
      goes_on = goes_on && is_free(ray.value());
    }
  }
  if (view.gain == 0) return view;
  view.frontier_distance /= view.gain;
  const int richest = richest_ray(gains, rays);
  view.focus = place + focus_distances[richest] * kDirections[richest * stride];
  return view;
}

std::vector<float> share_out(const std::vector<View>& views, const std::vector<float>& appeals,
                             const Terrain& terrain, float least) {
  BitGrid claimed(terrain.frame());  // a bit per tile
  std::vector<float> shares(views.size());
  std::priority_queue<std::pair<float, std::size_t>> queue;
  for (std::size_t i = 0; i < views.size(); ++i) queue.emplace(appeals[i] * views[i].gain, i);
  while (!queue.empty()) {
    const std::size_t i = queue.top().second;
    queue.pop();
    float gain = 0;
    for (const View::Glimpse& glimpse : views[i].glimpses)
      if (!claimed.has(glimpse.tile)) gain += glimpse.area;
    if (gain < least) continue;
    if (!queue.empty() && appeals[i] * gain < queue.top().first) {
      queue.emplace(appeals[i] * gain, i);
      continue;
    }
    shares[i] = gain;
    for (const View::Glimpse& glimpse : views[i].glimpses) {
      claimed.add(glimpse.tile);
      for (const Cell side : kSides) claimed.add(glimpse.tile + side);
    }
  }
  return shares;
}

float gain_before(const View& view, const BitGrid& walls) {
  float gain = 0;
  for (const View::Glimpse& glimpse : view.glimpses) {
    float way = glimpse.from;
    for (; way < glimpse.to; ++way) {
      const Eigen::Vector2f at = view.cell + way * glimpse.direction;
      if (walls.has({static_cast<int>(at.x()), static_cast<int>(at.y())})) break;
    }
    if (way > glimpse.from)
      gain += glimpse.area * (square(std::min(way, glimpse.to)) - square(glimpse.from)) /
              (square(glimpse.to) - square(glimpse.from));
  }
  return gain;
}

Surroundings surroundings_of(const GridView& grid, const Point& place) {
  constexpr int kRays = 32;
  Surroundings around;
  for (int i = 0; i < kMostRays; i += kMostRays / kRays) {
    GridRay ray(grid, place, kDirections[i]);
    if (ray.pass(is_unknown, kSurroundingsRange))
      (is_free(ray.value()) ? around.floor_share : around.wall_share) += 1.0f / kRays;
    around.unknown_area += static_cast<float>(kPi / kRays) * square(ray.distance());
  }
  return around;
}

}  // namespace daslam
