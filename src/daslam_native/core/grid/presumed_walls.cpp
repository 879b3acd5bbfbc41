#include "grid/presumed_walls.hpp"

#include <optional>

namespace daslam {
namespace {

constexpr double kWindow = 0.6;  // m about a wall's end, over which its direction is taken
constexpr double kLeastLength = 0.3, kMostScatter = 0.045;  // m, of a straight wall
constexpr double kExtension = 2.5;                          // m

// In cells.
struct Line {
  Point middle, direction;
};

// Through the occupied cells about `end`, if they lie along one.
std::optional<Line> fit_wall(const Terrain& terrain, Cell end) {
  const double resolution = terrain.frame().resolution, reach = kWindow / resolution;
  Point sum = Point::Zero();
  Eigen::Matrix2d squares = Eigen::Matrix2d::Zero();
  int count = 0;
  tiles_around(tile_of(end), static_cast<int>(reach) / kTile + 1).for_each([&](Cell tile) {
    for_each_cell(tile, terrain.occupied().tile(tile), [&](Cell cell) {
      const Point offset(cell.x - end.x, cell.y - end.y);
      if (offset.squaredNorm() <= reach * reach)
        sum += offset, squares += offset * offset.transpose(), ++count;
    });
  });
  const Point mean = sum / count;
  const Eigen::Matrix2d spread = (squares / count - mean * mean.transpose()) * square(resolution);
  const double half_gap = std::hypot((spread(0, 0) - spread(1, 1)) / 2, spread(0, 1));
  if (spread.trace() / 2 - half_gap > square(kMostScatter) ||
      12 * (spread.trace() / 2 + half_gap) < square(kLeastLength))
    return std::nullopt;
  const double angle = std::atan2(2 * spread(0, 1), spread(0, 0) - spread(1, 1)) / 2;
  return Line{mean + Point(end.x + 0.5, end.y + 0.5), {std::cos(angle), std::sin(angle)}};
}

}  // namespace

BitGrid presume_walls(const Terrain& terrain) {
  BitGrid edge(terrain.frame()), walls(terrain.frame());
  std::vector<Cell> tiles;  // near a frontier that the robot fits at
  edge.box().for_each([&](Cell tile) {
    if (!terrain.frontier(tile)) return;
    tiles_around(tile, 1).for_each([&](Cell near) {
      if (!edge[near] && (edge[near] = terrain.free().tile(near) & terrain.unknown().beside(near)))
        tiles.push_back(near);
    });
  });
  const auto steps = static_cast<int>(kExtension / terrain.frame().resolution);
  for (const Cell tile : tiles) {
    const TileBits ends = edge.tile(tile) & terrain.occupied().beside(tile);
    // One to a tile, and the cell itself is no wall, so begin at the one beside it.
    for_each_cell(tile, ends & (~ends + 1), [&](Cell beside) {
      const Cell side = *std::find_if(std::begin(kSides), std::end(kSides), [&](Cell each) {
        return terrain.occupied().has(beside + each);
      });
      const std::optional<Line> line = fit_wall(terrain, beside + side);
      for (int step = -steps; line && step <= steps; ++step) {
        const Point at = line->middle + step * line->direction;
        // Two cells thick, so that no ray slips through.
        for (const Cell offset : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}})
          if (const Cell cell =
                  Cell{static_cast<int>(at.x() - 0.25), static_cast<int>(at.y() - 0.25)} + offset;
              terrain.unknown().has(cell))
            walls.add(cell);
      }
    });
  }
  return walls;
}

}  // namespace daslam
