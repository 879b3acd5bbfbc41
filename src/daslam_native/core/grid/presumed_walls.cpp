#include "grid/presumed_walls.hpp"

#include <optional>

namespace daslam {
namespace {

constexpr double kWallWindow = 0.8;  // m about a wall's end, over which its direction is taken
constexpr double kLeastLength = 0.3, kMostScatter = 0.045;  // m, of a straight wall
constexpr double kExtension = 2.5;                          // m

// In cells.
struct WallLine {
  Point middle, direction;
};

// The tile's part of a box of cells that overlaps it.
TileBits cells_between(Cell tile, Cell low, Cell high) {
  const int left = std::max(low.x - tile.x * kTile, 0),
            right = std::min(high.x - tile.x * kTile, 7);
  const int bottom = std::max(low.y - tile.y * kTile, 0),
            top = std::min(high.y - tile.y * kTile, 7);
  const TileBits row = (0xff << left) & (0xff >> (7 - right));
  return row * kFirstColumn & kWholeTile << (kTile * bottom) & kWholeTile >> (kTile * (7 - top));
}

// The occupied cells near `end` that are joined to it, across gaps of one cell.
std::vector<Cell> wall_at(const Terrain& terrain, Cell end) {
  const double reach = kWallWindow / terrain.frame().resolution;
  BitGrid found(tiles_around(tile_of(end), static_cast<int>(reach) / kTile + 1));
  std::vector<Cell> cells{end};
  found.add(end);
  for (std::size_t next = 0; next < cells.size(); ++next) {
    const Cell low = cells[next] + Cell{-2, -2}, high = cells[next] + Cell{2, 2};
    TileBox{tile_of(low), tile_of(high)}.for_each([&](Cell tile) {
      const TileBits near = cells_between(tile, low, high);
      for_each_cell(tile, near & terrain.occupied().tile(tile) & ~found.tile(tile), [&](Cell cell) {
        if (square(cell.x - end.x) + square(cell.y - end.y) <= reach * reach)
          found.add(cell), cells.push_back(cell);
      });
    });
  }
  return cells;
}

std::optional<WallLine> fit_line(const std::vector<Cell>& cells, double resolution) {
  const Cell end = cells.front();
  const auto count = static_cast<double>(cells.size());
  Point sum = Point::Zero();
  Eigen::Matrix2d squares = Eigen::Matrix2d::Zero();
  for (const Cell cell : cells) {
    const Point offset(cell.x - end.x, cell.y - end.y);
    sum += offset, squares += offset * offset.transpose();
  }
  const Point mean = sum / count;
  const Eigen::Matrix2d spread = (squares / count - mean * mean.transpose()) * square(resolution);
  const double half_gap = std::hypot((spread(0, 0) - spread(1, 1)) / 2, spread(0, 1));
  if (spread.trace() / 2 - half_gap > square(kMostScatter) ||
      12 * (spread.trace() / 2 + half_gap) < square(kLeastLength))
    return std::nullopt;
  const double angle = std::atan2(2 * spread(0, 1), spread(0, 0) - spread(1, 1)) / 2;
  return WallLine{mean + Point(end.x + 0.5, end.y + 0.5), {std::cos(angle), std::sin(angle)}};
}

// The occupied cells within three steps of where the free floor meets the unknown, near a frontier.
BitGrid wall_ends(const Terrain& terrain) {
  BitGrid near(terrain.frame()), anywhere(terrain.frame());
  near.box().for_each([&](Cell tile) {
    if (!terrain.frontier(tile)) return;
    tiles_around(tile, 1).for_each([&](Cell each) {
      near[each] = terrain.free().tile(each) & terrain.unknown().beside(each);
      anywhere[each] = kWholeTile;
    });
  });
  near.spread(anywhere, 3);
  near.box().for_each([&](Cell tile) { near[tile] &= terrain.occupied().tile(tile); });
  return near;
}

}  // namespace

BitGrid presume_walls(const Terrain& terrain) {
  BitGrid ends = wall_ends(terrain), walls(terrain.frame());
  const auto steps = static_cast<int>(kExtension / terrain.frame().resolution);
  ends.for_each([&](Cell end) {
    if (!ends.has(end)) return;
    const std::vector<Cell> cells = wall_at(terrain, end);
    for (const Cell cell : cells) ends.remove(cell);
    const std::optional<WallLine> line = fit_line(cells, terrain.frame().resolution);
    for (int step = -steps; line && step <= steps; ++step) {
      const Point at = line->middle + step * line->direction - Point::Constant(0.25);
      // Two cells thick, so that no ray slips through.
      for (const Cell offset : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}})
        if (const Cell cell = Cell{static_cast<int>(at.x()), static_cast<int>(at.y())} + offset;
            terrain.unknown().has(cell))
          walls.add(cell);
    }
  });
  return walls;
}

}  // namespace daslam
