#include "grid/terrain.hpp"

#include <cstring>

namespace daslam {
namespace {

constexpr double kFootholdReach = 0.3;  // m

std::uint8_t in_clearance_steps(double metres) {
  return static_cast<std::uint8_t>(std::clamp(metres / Terrain::kClearanceStep + 0.5, 0.0, 255.0));
}

}  // namespace

Terrain::Terrain(double needed_clearance) : needed_clearance_(needed_clearance) {
  require(needed_clearance >= 0 && needed_clearance <= 1.05, "a robot's radius must be 0 to 1 m");
}

void Terrain::read(const GridView& grid) {
  reshape(grid.frame);
  BitGrid(grid.frame).box().for_each([&](Cell tile) { read_tile(grid, tile); });
}

void Terrain::read(const GridView& grid, const std::vector<Cell>& tiles) {
  if (!(grid.frame == grid_frame_) || clearance_.empty()) return read(grid);
  for (const Cell tile : tiles) read_tile(grid, tile);
}

void Terrain::reshape(const GridFrame& grid_frame) {
  const double resolution = grid_frame.resolution;
  grid_frame_ = grid_frame;
  padding_ = static_cast<int>(kUnknownDepth / resolution) / kTile + 1;
  const auto padded = [&](int cells) {
    return ((cells + kTile - 1) / kTile + 2 * padding_) * kTile;
  };
  frame_ = {padded(grid_frame.width), padded(grid_frame.height), resolution,
            grid_frame.origin - Point::Constant(padding_ * kTile * resolution)};
  frame_.validate();
  free_ = occupied_ = unknown_ = extra_ = trail_ = passable_ = BitGrid(frame_);
  unknown_.box().for_each([&](Cell tile) { unknown_[tile] = kWholeTile; });
  clearance_.assign(frame_.size(), 0);
  is_stale_.assign(frame_.size() / (kTile * kTile), false);
  stale_.clear();
  extra_cells_.clear();

  // Padded by a tile each way, so that a whole tile's row can be read at any offset.
  const double cap = needed_clearance_ + kClearanceSpan;
  reach_ = static_cast<int>(cap / resolution + 0.5);
  const int half = reach_ + kTile;
  kernel_.clear();
  for (int y = -half; y <= half; ++y)
    for (int x = -half; x <= half; ++x) {
      const double cells =
          std::hypot(std::max(std::abs(x) - 0.5, 0.0), std::max(std::abs(y) - 0.5, 0.0));
      kernel_.push_back(in_clearance_steps(std::min(cells * resolution, cap)));
    }
}

void Terrain::read_tile(const GridView& grid, Cell grid_tile) {
  const Cell first{grid_tile.x * kTile, grid_tile.y * kTile};
  const int columns = std::min(kTile, grid.frame.width - first.x);
  std::int8_t values[kTile * kTile];
  std::fill_n(values, kTile * kTile, kUnknown);
  for (int y = 0; y < std::min(kTile, grid.frame.height - first.y); ++y)
    std::copy_n(grid.cells + grid.frame.index(first + Cell{0, y}), columns, values + y * kTile);
  TileBytes are_free, are_occupied;
  for (int i = 0; i < kTile * kTile; ++i)
    are_free[i] = is_free(values[i]), are_occupied[i] = is_occupied(values[i]);
  const TileBits free = to_bits(are_free), occupied = to_bits(are_occupied);
  const Cell tile = grid_tile + Cell{padding_, padding_};
  if (occupied != occupied_[tile]) invalidate(tile, reach_);
  if (free != free_[tile]) invalidate(tile, 0);
  free_[tile] = free, occupied_[tile] = occupied, unknown_[tile] = ~(free | occupied);
}

void Terrain::invalidate(Cell tile, int reach) {
  const TileBox& box = free_.box();
  tiles_around(tile, (reach + kTile - 1) / kTile).within(box).for_each([&](Cell near) {
    if (is_stale_[box.index(near)]) return;
    is_stale_[box.index(near)] = true;
    stale_.push_back(near);
  });
}

bool Terrain::is_well_inside(Cell cell) const {
  return cell.x > 0 && cell.y > 0 && cell.x < frame_.width - 1 && cell.y < frame_.height - 1;
}

void Terrain::set_extra_obstacles(const std::vector<Point>& points) {
  for (const Cell cell : extra_cells_) extra_.remove(cell), invalidate(tile_of(cell), reach_);
  extra_cells_.clear();
  for (const Point& point : points)
    if (frame_.contains(frame_.cell_at(point))) extra_cells_.push_back(frame_.cell_at(point));
  for (const Cell cell : extra_cells_) extra_.add(cell), invalidate(tile_of(cell), reach_);
}

void Terrain::set_fence(Fence fence) {
  fence_ = std::move(fence);
  free_.box().for_each([&](Cell tile) {
    if (free_[tile]) invalidate(tile, 0);
  });
}

void Terrain::add_trail(const Point& from, const Point& to) {
  if (!is_well_inside(frame_.cell_at(from)) || !is_well_inside(frame_.cell_at(to))) return;
  const int steps = static_cast<int>((to - from).norm() / frame_.resolution) + 1;
  for (int step = 0; step <= steps; ++step) {
    const Cell middle = frame_.cell_at(from + (to - from) * step / steps);
    trail_.add(middle);
    for (const Cell side : kSides) trail_.add(middle + side), invalidate(tile_of(middle + side), 0);
  }
}

void Terrain::clear_trail() {
  trail_.box().for_each([&](Cell tile) {
    if (trail_[tile]) trail_[tile] = 0, invalidate(tile, 0);
  });
}

void Terrain::refresh() {
  for (const Cell tile : stale_) {
    is_stale_[free_.box().index(tile)] = false;
    refresh_tile(tile);
  }
  stale_.clear();
}

void Terrain::refresh_tile(Cell tile) {
  passable_[tile] = 0;
  if (!free_[tile]) return;
  const Cell first{tile.x * kTile, tile.y * kTile};
  const int half = reach_ + kTile, side = 2 * half + 1;
  std::uint8_t least[kTile * kTile];
  std::fill_n(least, kTile * kTile, kernel_[0]);
  tiles_around(tile, (reach_ + kTile - 1) / kTile).for_each([&](Cell near) {
    for_each_cell(near, obstacles(near), [&](Cell obstacle) {
      const int x = first.x - obstacle.x, y = first.y - obstacle.y;
      if (std::max(x, y) > reach_ || std::min(x, y) <= -half) return;
      std::uint8_t patch[kTile * kTile];
      for (int row = 0; row < kTile; ++row)
        std::memcpy(patch + row * kTile, &kernel_[(half + y + row) * side + half + x], kTile);
      for (int i = 0; i < kTile * kTile; ++i) least[i] = std::min(least[i], patch[i]);
    });
  });
  const double tile_width = kTile * frame_.resolution;
  if (!fence_.is_empty() && fence_.room_at(frame_.centre(first + Cell{4, 4})) <
                                needed_clearance_ + kClearanceSpan + tile_width)
    for (int i = 0; i < kTile * kTile; ++i)
      least[i] = std::min(
          least[i], in_clearance_steps(fence_.room_at(frame_.centre(first + Cell{i & 7, i >> 3}))));
  const std::uint8_t needed = in_clearance_steps(needed_clearance_);
  const std::uint8_t needed_on_trail = in_clearance_steps(needed_clearance_ - frame_.resolution);
  TileBytes roomy, tight;
  for (int i = 0; i < kTile * kTile; ++i)
    roomy[i] = least[i] >= needed, tight[i] = least[i] >= needed_on_trail;
  passable_[tile] = free_[tile] & (to_bits(roomy) | (to_bits(tight) & trail_[tile]));
  for (int row = 0; row < kTile; ++row)
    std::memcpy(&clearance_[frame_.index(first + Cell{0, row})], least + row * kTile, kTile);
}

std::vector<Cell> Terrain::footholds(const Point& position) const {
  const Cell start = frame_.cell_at(position);
  if (passable_.has(start)) return {start};
  if (!frame_.contains(start)) return {};
  const int steps = static_cast<int>((needed_clearance_ + kFootholdReach) / frame_.resolution) + 1;
  const TileBox box = tiles_around(tile_of(start), steps / kTile + 1);
  BitGrid open(box), found(box);
  box.for_each([&](Cell tile) { open[tile] = ~obstacles(tile); });
  found.add(start);
  // The nearest ring that holds any, so that it does not reach across a gap that is too narrow.
  std::vector<Cell> cells;
  for (int step = 0; step < steps && cells.empty(); step += 2) {
    found.spread(open, 2);
    found.for_each([&](Cell cell) {
      if (passable_.has(cell)) cells.push_back(cell);
    });
  }
  return cells;
}

BitGrid Terrain::reachable(const Point& position) const {
  BitGrid cells(frame_);
  for (const Cell cell : footholds(position)) cells.add(cell);
  cells.flood(passable_);
  return cells;
}

}  // namespace daslam
