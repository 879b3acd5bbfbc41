// Aligns a scan to a local map: a coarse exhaustive search, and point-to-line refinement.
#pragma once

#include "slam/local_map.hpp"

namespace daslam {

struct Gaussian {
  Pose mean;
  Matrix3 covariance;
};

struct Match {
  Pose pose;  // the scan and the prior, fused
  // What the scan alone says. Singular along a corridor, or about the centre of a round room.
  Matrix3 information = Matrix3::Zero();
  int inliers = 0;  // points that lie on the map
};

// Converges from about 15 cm off.
Match refine_match(const LocalMap& map, const Surface& scan, const Pose& start,
                   const Gaussian& prior);

struct SearchWindow {
  double shift = 0;  // m each way
  double turn = 0;   // rad each way
};

struct SearchResult {
  Pose pose;
  double ambiguity = 1;  // the best score elsewhere, as a share of this one
};

// Tries every pose in the window, 10 cm apart. Among equals, the one nearest `centre` wins.
SearchResult search_match(const LocalMap& map, const Surface& scan, const Pose& centre,
                          const SearchWindow& window);

// A window that holds the pose but for a `sigmas` sigma event.
SearchWindow window_of(const Matrix3& covariance, double sigmas);
// Whether the window is too wide for refine_match alone.
bool needs_search(const Surface& scan, const SearchWindow& window);

}  // namespace daslam
