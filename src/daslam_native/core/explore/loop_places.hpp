// Places that are near on the map and far through the pose graph, where a visit would close a loop.
#pragma once

#include "explore/roadmap.hpp"
#include "robot/belief.hpp"

namespace daslam {

struct LoopPlace {
  int node;
  float detour;  // m through the graph
  float drift;   // m of error that has likely built up along that way, which a closure removes
};

// At most `most`, apart from each other and from `tried`. There are none while SLAM is sure.
std::vector<LoopPlace> find_loop_places(Belief& belief, const Roadmap& roadmap,
                                        const std::vector<Point>& tried, std::size_t most);

}  // namespace daslam
