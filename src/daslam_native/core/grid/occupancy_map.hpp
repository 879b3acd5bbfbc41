// The built-in map: a growing grid of counts, from which a scan can be taken out again exactly.
#pragma once

#include <memory>
#include <vector>

#include "common/scan.hpp"
#include "grid/bit_grid.hpp"
#include "grid/metrics.hpp"

namespace daslam {

class OccupancyMap {
 public:
  explicit OccupancyMap(double resolution);

  void draw(const Scan& scan, const Pose& robot) { apply(scan, robot, 1); }
  // Undoes an earlier draw with the same arguments.
  void erase(const Scan& scan, const Pose& robot) { apply(scan, robot, -1); }

  GridView view() const { return {frame_, cells_->data()}; }
  // Keeps a view's cells alive after the map has outgrown them.
  std::shared_ptr<const std::vector<std::int8_t>> storage() const { return cells_; }
  const CellHistogram& histogram() const { return histogram_; }
  // Tiles of view() in which a cell has changed between unknown, free and occupied since the last
  // call. Growth changes the frame, and with it every tile.
  std::vector<Cell> take_changed_tiles();

 private:
  void apply(const Scan& scan, const Pose& robot, int sign);
  void add_to_tile(Cell tile, TileBits hits, TileBits misses, int sign);
  void grow_to_hold(const TileBox& box);

  // Tiles are numbered from the map frame's origin, so growth moves no cell and rounds nothing
  // anew.
  TileBox box_{{0, 0}, {-1, -1}};
  GridFrame frame_;
  struct Evidence {
    std::uint16_t hits[kTile * kTile] = {}, misses[kTile * kTile] = {};
  };
  std::vector<Evidence> evidence_;  // by tile
  std::shared_ptr<std::vector<std::int8_t>> cells_;
  CellHistogram histogram_;
  std::vector<bool> is_changed_;
  std::vector<Cell> changed_;
};

}  // namespace daslam
