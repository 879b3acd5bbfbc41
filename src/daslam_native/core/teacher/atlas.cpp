#include "teacher/atlas.hpp"

namespace daslam {
namespace {

constexpr double kPostSpacing = 0.8, kNear = 1.9;  // m
// The table of distances grows as the square of the floor.
constexpr double kLargestFloor = 5000;  // m^2

Terrain terrain_of(const Arena& arena) {
  require(arena.observable_area() <= kLargestFloor, "a world to learn in has at most 5,000 m^2");
  const GridFrame& frame = arena.world().frame();
  std::vector<std::int8_t> cells(frame.size(), 100);
  arena.world().floor().for_each([&](Cell cell) { cells[frame.index(cell)] = 0; });
  Terrain terrain(arena.robot().radius);
  terrain.read({frame, cells.data()});
  terrain.refresh();
  return terrain;
}

std::vector<int> sight_from(const Arena& arena, const Point& place) {
  const Pose sensor{place.x(), place.y(), 0};
  Scan scan{arena.lidar(), std::vector<float>(arena.lidar()->beams)};
  arena.world().cast(*scan.lidar, sensor, scan.ranges.data());
  const BitGrid& floor = arena.observable();
  std::vector<int> tiles;
  arena.visit_swept(scan, sensor, floor, [&](Cell tile, TileBits seen) {
    if (count_bits(seen) > 0.6 * count_bits(floor.tile(tile)))
      tiles.push_back(floor.box().index(tile));
  });
  return tiles;
}

}  // namespace

Atlas::Atlas(std::shared_ptr<const Arena> arena, const Point& start)
    : arena_(std::move(arena)), terrain_(terrain_of(*arena_)), roadmap_(terrain_, start) {
  const GridFrame blocks{0, 0, kPostSpacing, terrain_.frame().origin};
  const Cell last =
      blocks.cell_at(terrain_.frame().centre({terrain_.frame().width, terrain_.frame().height}));
  BitGrid taken(TileBox{{0, 0}, tile_of(last)});
  for (const int node : roadmap_.reached())
    if (const Cell block = blocks.cell_at(roadmap_[node].place); !taken.has(block))
      taken.add(block), nodes_.push_back(node);

  distances_.resize(roadmap_.size() * nodes_.size());
  for (int post = 0; post < posts(); ++post) {
    const std::vector<float> lengths = roadmap_.distances_from(nodes_[post]);
    for (std::size_t node = 0; node < lengths.size(); ++node)
      distances_[node * nodes_.size() + post] =
          static_cast<std::uint16_t>(std::min(lengths[node] / kStep + 0.5f, 65535.0f));
    sights_.push_back(sight_from(*arena_, roadmap_[nodes_[post]].place));
    near_.emplace_back();
    for (int other = 0; other < posts(); ++other)
      if (lengths[nodes_[other]] < kNear) near_.back().push_back(other);
  }
}

float Atlas::distance(const Entries& from, int post) const {
  float least = from.empty() ? 0 : 1e6f;
  for (const Roadmap::Link& entry : from)
    least = std::min(least, entry.length + to_node(post, entry.to));
  return least;
}

}  // namespace daslam
