// The true floor plan: solid cells, and exact ray casting against their faces.
#pragma once

#include <array>
#include <vector>

#include "common/scan.hpp"
#include "grid/bit_grid.hpp"

namespace daslam {

class World {
 public:
  // Occupied and unknown cells are solid, and so is everything off the grid.
  explicit World(const GridView& grid);

  const GridFrame& frame() const { return frame_; }
  const BitGrid& floor() const { return floor_; }

  bool collides(const Point& centre, double radius) const;
  // The true range of each beam from `sensor`; +inf past the lidar's range.
  void cast(const Lidar& lidar, const Pose& sensor, float* ranges) const;

 private:
  static constexpr int kBlock = 32;  // cells; faces are cut at, and filed by, blocks of this size

  // A straight run of cell sides between floor and solid. In cells.
  struct Face {
    float level;     // its x, if it faces along x; else its y
    float from, to;  // its extent along the other axis
  };
  // By the side of the floor on which the solid lies, as in kSides.
  using BlockFaces = std::array<std::vector<Face>, 4>;

  void trace_faces(Cell block);

  GridFrame frame_;
  BitGrid floor_;
  TileBox blocks_;
  std::vector<BlockFaces> faces_;
};

}  // namespace daslam
