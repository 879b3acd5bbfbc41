#include "grid/wings.hpp"

#include "grid/grid_ray.hpp"

namespace daslam {
namespace {

constexpr double kCorner = 0.2, kRoomBehind = 20;    // m^2
constexpr double kHallLength = 10;                   // m
constexpr int kSightRays = 128, kLeastLongRays = 3;  // fewer may pass through a door or two

bool is_in_hall(const GridView& grid, const Point& place) {
  static const Eigen::Matrix2d kTurn = Pose{0, 0, 2 * kPi / kSightRays}.rotation();
  int long_rays = 0;
  Point direction(1, 0);
  for (int i = 0; i < kSightRays; ++i, direction = kTurn * direction)
    long_rays += !GridRay(grid, place, direction).pass(is_free, kHallLength);
  return long_rays >= kLeastLongRays;
}

}  // namespace

bool may_hide_wing(const GridView& grid, const Point& place, const View& view, double likely_gain) {
  return likely_gain >= kCorner && surroundings_of(grid, view.focus).unknown_area >= kRoomBehind &&
         is_in_hall(grid, place);
}

}  // namespace daslam
