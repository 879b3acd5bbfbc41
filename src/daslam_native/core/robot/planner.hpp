// Shortest paths over the passable cells of a terrain, keeping off walls where there is room.
#pragma once

#include <optional>
#include <vector>

#include "grid/terrain.hpp"

namespace daslam {

struct Path {
  std::vector<Point> points;  // cell centres, from the start

  double length() const;
};

// To a passable cell within `tolerance` metres of `goal`.
std::optional<Path> plan_to(const Terrain& terrain, const Point& start, const Point& goal,
                            double tolerance);

// To whichever target lies in the passable cell that is nearest by path.
std::optional<Path> plan_to_nearest(const Terrain& terrain, const Point& start,
                                    const std::vector<Point>& targets);

}  // namespace daslam
