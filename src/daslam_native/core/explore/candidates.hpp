// What an explorer may do next, as a table of features. None depends on the grid's extent or on
// which way its axes point.
#pragma once

#include <Eigen/Core>
#include <array>

#include "robot/belief.hpp"

namespace daslam {

// Lengths are by path and in metres, and areas in square metres. A site is one of the viewpoints
// that share out the frontiers; the long tour calls at all that are worth a visit, and the short
// tour at the large ones.
// clang-format off
#define DASLAM_CANDIDATE_FEATURES(X)                                                       \
  X(is_view) X(is_loop) X(is_stop)                                                         \
  X(distance)                                                                              \
  X(bend)           /* beyond the straight line */                                         \
  X(turn)           /* rad from the heading, to set off */                                 \
  X(from_last_goal) /* in a straight line, as is the next */                               \
  X(from_trail)                                                                            \
  X(gain) X(shallow_gain) X(middle_gain) X(enclosed_gain) /* these seven are the View's */ \
  X(frontier_distance) X(free_area) X(nearest_wall)                                        \
  X(likely_gain) /* before the presumed walls */ \
  X(own_gain)                                                                              \
  X(unknown_beyond) X(walls_beyond) X(floor_beyond) /* the Surroundings of its focus */    \
  X(outside)   /* how far that focus lies beyond the hull of the reachable floor */        \
  X(to_larger) /* to the nearest site with more gain */                                    \
  X(advantage) /* how much farther from the sites it is than the robot, per metre */       \
  X(gain_behind)                        /* of the sites that it is on the way to */        \
  X(small_gain_left) X(large_gain_left) /* of the near sites that it leads away from */    \
  X(long_tour_now) X(long_tour_later)   /* what a call costs, first or later */            \
  X(short_tour_now) X(short_tour_later)                                                    \
  X(loop_detour) X(loop_drift)

// The same for every candidate.
#define DASLAM_SITUATION_FEATURES(X)                                           \
  X(floor_area)                                                                \
  X(hidden_share) X(likely_share) X(small_share) /* of that: the sites' gains */ \
  X(long_tour) X(short_tour)                                                   \
  X(position_sigma) X(lidar_range)
// clang-format on

#define DASLAM_FIELD(name) float name = 0;
struct CandidateFeatures {
  DASLAM_CANDIDATE_FEATURES(DASLAM_FIELD)

  bool is_offered() const { return is_view + is_loop + is_stop > 0; }
};
struct Situation {
  DASLAM_SITUATION_FEATURES(DASLAM_FIELD)
};
#undef DASLAM_FIELD

// Metres to drive towards a viewpoint before deciding again.
inline float leg_towards(float distance) { return std::max(1.2f, distance / 2); }

// Row 0 is stopping. A row that is not on offer holds zeros.
struct Candidates {
  static constexpr int kRows = 24;

  struct Leg {
    Point end = Point::Zero();
    float length = 0;
  };

  std::array<Leg, kRows> legs{};
  std::array<CandidateFeatures, kRows> rows{};
  Situation situation;
  Eigen::Matrix<double, kRows, 2, Eigen::RowMajor> places = decltype(places)::Zero();
  Eigen::Matrix<float, kRows, kRows> between =
      decltype(between)::Zero();  // from the robot in row 0
};

// What earlier decisions leave behind.
struct Memory {
  std::optional<Point> last_goal;
  std::vector<Point> given_up, loops_tried;
};

Candidates find_candidates(Belief& belief, const Memory& memory, bool offers_loops);

}  // namespace daslam
