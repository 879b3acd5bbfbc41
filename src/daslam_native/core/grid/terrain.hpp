// What an occupancy grid means for a round robot: where it fits, and where the unknown begins.
// Updated a tile at a time, so its cost follows what changed.
#pragma once

#include <vector>

#include "grid/bit_grid.hpp"
#include "grid/fence.hpp"

namespace daslam {

class Terrain {
 public:
  // How far the unknown is taken to go on behind a frontier. The frame is padded by as much.
  static constexpr double kUnknownDepth = 3.5;  // m
  // Clearance is exact up to this much more than the robot needs, and capped there.
  static constexpr double kClearanceSpan = 0.2;  // m

  // The robot's centre keeps `needed_clearance` metres from every occupied cell.
  explicit Terrain(double needed_clearance);

  // Reads the whole grid.
  void read(const GridView& grid);
  // Reads the given tiles of the grid, or all of it if its frame has changed.
  void read(const GridView& grid, const std::vector<Cell>& tiles);

  // Obstacles that the grid lacks. Replaces the earlier ones.
  void set_extra_obstacles(const std::vector<Point>& points);
  // It counts as an obstacle.
  void set_fence(Fence fence);
  const Fence& fence() const { return fence_; }
  // Where the robot has driven, it may pass with a cell less clearance: a wall that later scans
  // thicken must not shut it in.
  void add_trail(const Point& from, const Point& to);
  void clear_trail();

  // Brings the layers below up to date with the calls above.
  void refresh();

  const GridFrame& frame() const { return frame_; }
  double needed_clearance() const { return needed_clearance_; }
  const BitGrid& free() const { return free_; }
  const BitGrid& occupied() const { return occupied_; }
  const BitGrid& unknown() const { return unknown_; }
  const BitGrid& passable() const { return passable_; }
  // Passable cells that share a side with an unknown one.
  TileBits frontier(Cell tile) const {
    const TileBits open = passable_.tile(tile);
    return open ? open & unknown_.beside(tile) : 0;
  }
  // Metres from the cell's centre to the nearest obstacle's edge, in steps of kClearanceStep.
  static constexpr double kClearanceStep = 0.005;
  std::uint8_t clearance(Cell cell) const { return clearance_[frame_.index(cell)]; }

  // The cell at `position` if it is passable, or else the passable ones a short way from it.
  std::vector<Cell> footholds(const Point& position) const;
  // The passable cells that connect to `position`.
  BitGrid reachable(const Point& position) const;

 private:
  void reshape(const GridFrame& grid_frame);
  void read_tile(const GridView& grid, Cell grid_tile);
  void refresh_tile(Cell tile);
  void invalidate(Cell tile, int reach);
  TileBits obstacles(Cell tile) const { return occupied_.tile(tile) | extra_.tile(tile); }
  bool is_well_inside(Cell cell) const;

  double needed_clearance_;
  Fence fence_;
  GridFrame grid_frame_, frame_;
  int padding_ = 0;                   // tiles
  int reach_ = 0;                     // cells that an obstacle lowers the clearance of, each way
  std::vector<std::uint8_t> kernel_;  // clearance by offset from an obstacle
  BitGrid free_, occupied_, unknown_, extra_, trail_, passable_;
  std::vector<std::uint8_t> clearance_;
  std::vector<bool> is_stale_;
  std::vector<Cell> stale_, extra_cells_;
};

}  // namespace daslam
