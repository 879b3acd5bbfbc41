// What SLAM keeps for each pose of its graph.
#pragma once

#include <deque>
#include <vector>

#include "slam/local_map.hpp"
#include "slam/pose_graph.hpp"

namespace daslam {

struct Keyframe {
  Scan scan;
  Surface surface;
};

using Keyframes = std::deque<Keyframe>;

// The keyframes at `offsets` from `anchor`, in its frame. Offsets outside 0 to `last` are skipped.
template <typename Offsets>
LocalMap local_map_around(const Keyframes& keyframes, const PoseGraph& graph, int anchor,
                          const Offsets& offsets, int last) {
  std::vector<LocalMap::Part> parts;
  for (const int offset : offsets)
    if (const int index = anchor + offset; index >= 0 && index <= last)
      parts.push_back({&keyframes[index].surface, graph.poses()[anchor].to(graph.poses()[index])});
  return LocalMap(parts);
}

// A match's information, less what no number of points can buy: walls are not quite straight, and
// look a little different from each place.
Matrix3 discounted(const Matrix3& information);

}  // namespace daslam
