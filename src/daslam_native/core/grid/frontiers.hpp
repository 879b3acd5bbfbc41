// Frontiers, and the share of a building that a map seems to hold.
#pragma once

#include <vector>

#include "grid/terrain.hpp"

namespace daslam {

// Unknown patches smaller than this, such as the shadow of a table leg, are not worth a journey.
inline constexpr double kLeastPocket = 0.2;  // m^2

// A map may be called finished from this estimated completeness on.
inline constexpr double kComplete = 0.95;

struct Frontier {
  std::vector<Cell> cells;  // in the terrain's frame
};

// Groups of touching frontier cells among `within`, with at least `least_pocket` square metres of
// unknown behind them.
std::vector<Frontier> find_frontiers(const Terrain& terrain, const BitGrid& within,
                                     double least_pocket);

// Free floor as a share of itself and what the frontiers seem to hide: the unknown in view from
// them up to the presumed walls, and an allowance for unseen doors. 1 without a frontier, and 0
// without any floor.
double estimate_completeness(const GridView& grid, const Terrain& terrain,
                             const std::vector<Frontier>& frontiers);

}  // namespace daslam
