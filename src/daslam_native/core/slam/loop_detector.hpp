// Finds where the newest keyframe sees a place again, and turns away false matches.
#pragma once

#include <optional>
#include <unordered_map>

#include "slam/keyframe.hpp"
#include "slam/scan_matcher.hpp"

namespace daslam {

class LoopDetector {
 public:
  // Call once per keyframe, and add any edge that it returns to the graph.
  std::optional<Edge> detect(const Keyframes& keyframes, const PoseGraph& graph);
  // Call when the graph has lost that many of its later poses.
  void forget(int count) { next_attempt_ -= count, suspicion_.reset(); }

 private:
  // An old keyframe, and what the graph already says of the newest in its frame.
  struct Candidate {
    int keyframe;
    Gaussian expected;
    double detour;  // m through the graph
  };
  // A large correction waits here until a second keyframe finds the same.
  struct Suspicion {
    int keyframe;
    Pose corrected;
  };

  void catch_up(const PoseGraph& graph);
  std::vector<int> keyframes_near(const Point& position, double radius,
                                  const PoseGraph& graph) const;
  std::optional<Candidate> choose_candidate(const Keyframes& keyframes,
                                            const PoseGraph& graph) const;
  bool is_confirmed(const Pose& corrected, const PoseGraph& graph);

  std::unordered_map<std::int64_t, std::vector<int>> keyframes_by_square_;
  int filed_ = 0, filed_revision_ = 0;
  std::optional<Suspicion> suspicion_;
  int next_attempt_ = 0;
};

}  // namespace daslam
