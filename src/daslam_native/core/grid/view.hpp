// What a lidar would show of the unknown from a place on the map.
#pragma once

#include <vector>

#include "grid/terrain.hpp"

namespace daslam {

// Unknown cells count as floor that can be seen through. Areas are in square metres.
struct View {
  // Where a ray enters the unknown, and the area that it stands for there.
  struct Glimpse {
    Cell tile;  // of the terrain
    float area;
    Eigen::Vector2f direction;
    float from, to;  // cells along it
  };

  float gain = 0;
  float shallow_gain = 0, middle_gain = 0;  // the parts within 0.5 and 1.5 m of their frontier
  float enclosed_gain = 0;                  // the part with known cells behind it
  float frontier_distance = 0;              // m, averaged over the gain
  float free_area = 0;
  float wall_share = 0;  // of the rays
  float nearest_wall = 0;
  Point focus = Point::Zero();  // just inside the unknown, where most of the gain lies
  Eigen::Vector2f cell = Eigen::Vector2f::Zero();  // the place, in the terrain's cells
  std::vector<Glimpse> glimpses;
};

// What surrounds a place in the unknown.
struct Surroundings {
  float unknown_area = 0;
  float wall_share = 0, floor_share = 0;  // of the rays, by what ends them
};

// `terrain` must have been read from `grid`.
View view_from(const GridView& grid, const Terrain& terrain, const Point& place, double range);
// Each view's gain behind the frontiers that no better one sees, or 0 if that is under `least`.
// Views choose in turn, by such gain times their appeal.
std::vector<float> share_out(const std::vector<View>& views, const std::vector<float>& appeals,
                             const Terrain& terrain, float least);
// The part of the gain that lies before `walls`, which are cells of the terrain.
float gain_before(const View& view, const BitGrid& walls);
Surroundings surroundings_of(const GridView& grid, const Point& place);

}  // namespace daslam
