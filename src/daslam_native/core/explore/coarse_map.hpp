// The map at a scale that a convolutional network can afford, with a goal for each cell of a still
// coarser lattice.
#pragma once

#include <Eigen/Geometry>

#include "robot/belief.hpp"

namespace daslam {

struct CoarseMap {
  // One value from 0 to 1 per cell of the frame. A wall across a cell fills it.
  std::vector<float> free, occupied, frontier;
  // Per square of `stride` cells, the reachable place nearest to its middle; NaN if it has none.
  std::vector<Point> goals;
};

CoarseMap coarse_map(Belief& belief, const GridFrame& frame, int stride);

// What holds the robot and all the known cells, to the nearest tile.
Eigen::AlignedBox2d known_box(Belief& belief);

}  // namespace daslam
