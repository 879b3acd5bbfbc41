// Steers along a path, cutting its corners where the map and the live scan both leave room.
#pragma once

#include "robot/belief.hpp"
#include "robot/planner.hpp"

namespace daslam {

// The velocity that follows `path` on from its point `next`.
Velocity follow(const Path& path, std::size_t next, Belief& belief);

}  // namespace daslam
