// A guess at the unseen: a straight wall that runs into the unknown goes on for a while. It tells
// the corner of a room, which hides little, from a door or a corridor.
#pragma once

#include "grid/terrain.hpp"

namespace daslam {

// Unknown cells, in the terrain's frame.
BitGrid presume_walls(const Terrain& terrain);

}  // namespace daslam
