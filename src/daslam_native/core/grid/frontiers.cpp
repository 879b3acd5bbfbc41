#include "grid/frontiers.hpp"

namespace daslam {
namespace {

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

double estimate_completeness(const Terrain& terrain, const std::vector<Frontier>& frontiers) {
  const auto floor = static_cast<double>(terrain.free().count());
  if (floor == 0) return 0;
  BitGrid hidden(terrain.frame());
  for (const Frontier& frontier : frontiers)
    for (const Cell cell : frontier.cells) hidden.add(cell);
  hidden.spread(terrain.unknown(),
                static_cast<int>(Terrain::kUnknownDepth / terrain.frame().resolution));
  return floor / (floor + static_cast<double>(hidden.count()));
}

}  // namespace daslam
