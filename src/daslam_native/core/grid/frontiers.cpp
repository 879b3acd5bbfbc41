#include "grid/frontiers.hpp"

#include "grid/presumed_walls.hpp"
#include "grid/wings.hpp"

namespace daslam {
namespace {

constexpr double kFloorShare = 0.6;  // of the unknown before the presumed walls
constexpr double kDoorShare = 0.12;  // of all of it: the more corners are left, the likelier a door
constexpr double kUnseenRoom = 10;   // m^2, for a door that no ray finds

// Moves the cells that touch `seed`, directly or not, out of `remaining`.
Frontier take_group(BitGrid& remaining, Cell seed) {
  std::vector<Cell> cells{seed};
  remaining.remove(seed);
  for (std::size_t next = 0; next < cells.size(); ++next)
    for (int i = 0; i < 8; ++i) {
      const Cell near = cells[next] + (i < 4 ? kSides[i] : kCorners[i - 4]);
      if (remaining.has(near)) remaining.remove(near), cells.push_back(near);
    }
  return {std::move(cells)};
}

// `scratch` is empty before and after.
bool hides_at_least(const Terrain& terrain, const Frontier& frontier, std::size_t wanted,
                    BitGrid& scratch) {
  std::vector<Cell> pocket;
  const auto look_beside = [&](Cell cell) {
    for (const Cell side : kSides)
      if (terrain.unknown().has(cell + side) && !scratch.has(cell + side))
        scratch.add(cell + side), pocket.push_back(cell + side);
  };
  for (const Cell cell : frontier.cells) look_beside(cell);
  for (std::size_t next = 0; next < pocket.size() && pocket.size() < wanted; ++next)
    look_beside(pocket[next]);
  for (const Cell cell : pocket) scratch.remove(cell);
  return pocket.size() >= wanted;
}

}  // namespace

std::vector<Frontier> find_frontiers(const Terrain& terrain, const BitGrid& within,
                                     double least_pocket) {
  require(least_pocket >= 0 && least_pocket <= 1e4, "least_pocket must be 0 to 10,000 m^2");
  const auto wanted = static_cast<std::size_t>(least_pocket / terrain.frame().cell_area());
  BitGrid remaining(terrain.frame()), scratch(terrain.frame());
  remaining.box().for_each([&](Cell tile) {
    if (within.tile(tile)) remaining[tile] = within.tile(tile) & terrain.frontier(tile);
  });
  std::vector<Frontier> frontiers;
  remaining.for_each([&](Cell seed) {
    if (!remaining.has(seed)) return;
    Frontier frontier = take_group(remaining, seed);
    if (hides_at_least(terrain, frontier, wanted, scratch))
      frontiers.push_back(std::move(frontier));
  });
  return frontiers;
}

double estimate_completeness(const GridView& grid, const Terrain& terrain,
                             const std::vector<Frontier>& frontiers) {
  const double floor = static_cast<double>(terrain.free().count()) * terrain.frame().cell_area();
  if (floor == 0) return 0;
  BitGrid tried(terrain.frame());  // a bit per four tiles
  std::vector<View> views;
  for (const Frontier& frontier : frontiers)
    for (const Cell cell : frontier.cells)
      if (const Cell block{cell.x / (2 * kTile), cell.y / (2 * kTile)}; !tried.has(block))
        tried.add(block), views.push_back(view_from(grid, terrain, terrain.frame().centre(cell),
                                                    Terrain::kUnknownDepth));
  const std::vector<float> shares =
      share_out(views, std::vector(views.size(), 1.0f), terrain, 0.01f);
  const BitGrid walls = presume_walls(terrain);
  // A smaller corner has no side as wide as the robot.
  const double least_door_corner = 2 * square(terrain.needed_clearance());
  double likely = 0, most = 0, ceiling = 1;
  for (std::size_t i = 0; i < views.size(); ++i) {
    const double before_walls =
        shares[i] > 0 ? shares[i] * gain_before(views[i], walls) / views[i].gain : 0;
    likely += before_walls;
    if (before_walls >= least_door_corner) most += shares[i];
    const Point place =
        terrain.frame().origin + terrain.frame().resolution * views[i].cell.cast<double>();
    if (ceiling == 1 && may_hide_wing(grid, place, views[i], before_walls))
      ceiling = kCompleteButForWings;
  }
  const double hidden = kFloorShare * likely + std::min(most, kUnseenRoom) + kDoorShare * most;
  return std::min(floor / (floor + hidden), ceiling);
}

}  // namespace daslam
