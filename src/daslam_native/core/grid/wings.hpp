// However large the known floor, one unseen corner may hold the only door to a large part of it.
#pragma once

#include "grid/view.hpp"

namespace daslam {

// The most that a map is estimated at while such a corner is left.
inline constexpr double kCompleteButForWings = 0.94;

// Whether the view's likely gain has room for a door, with room for a wing behind it. A wing is
// taken to open off a hall or a corridor: to check the corners of every office as well would add
// half to the drive.
bool may_hide_wing(const GridView& grid, const Point& place, const View& view, double likely_gain);

}  // namespace daslam
