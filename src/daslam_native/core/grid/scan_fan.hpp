// The floor that one scan shows to be clear, a tile at a time.
//
// Instead of tracing each beam, every cell looks up the two beams either side of it. That is
// vector code, visits a cell once, and leaves no holes between far beams.
#pragma once

#include <vector>

#include "common/scan.hpp"
#include "grid/bit_grid.hpp"

namespace daslam {

class ScanFan {
 public:
  // `sensor` is the lidar's pose with x and y in cells. A cell is clear when its centre is short
  // of both beams beside it, or of one that passes within `beam_half_width` cells of it.
  ScanFan(const Scan& scan, const Pose& sensor, double resolution, float beam_half_width);

  // Holds every beam's end, with two cells to spare.
  const TileBox& box() const { return box_; }
  TileBits clear_cells(Cell tile) const;

 private:
  static constexpr int kBlock = 4;  // beams

  Point sensor_;
  float first_beam_turns_, beams_per_turn_, half_width_in_beams_;
  std::vector<float> reach_;  // cells, per beam, over a whole turn; 0 outside the field of view
  std::vector<float> block_least_, block_most_;
  TileBox box_;
};

}  // namespace daslam
