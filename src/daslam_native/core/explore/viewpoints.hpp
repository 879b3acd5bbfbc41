// Places worth looking from.
#pragma once

#include "explore/roadmap.hpp"
#include "grid/view.hpp"
#include "robot/belief.hpp"

namespace daslam {

inline constexpr float kLeastGain = 0.3f;  // m^2

struct Viewpoint {
  int node;
  View view;
  // Sites share the frontiers out among themselves, and this is a site's part. 0 for other places.
  float own_gain = 0;
};

// On a lattice about the robot, and farther off at the frontiers alone. Places that the robot has
// looked from, and those near `given_up`, are left out. Sites come first.
std::vector<Viewpoint> find_viewpoints(Belief& belief, const Roadmap& roadmap,
                                       const std::vector<Point>& given_up);

}  // namespace daslam
