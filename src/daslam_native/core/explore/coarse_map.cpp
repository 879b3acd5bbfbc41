#include "explore/coarse_map.hpp"

#include <limits>

namespace daslam {
namespace {

// For each row or column of the fine frame, the coarse one that holds its centre, or -1.
std::vector<int> coarse_lines(const GridFrame& fine, const GridFrame& coarse, int axis) {
  std::vector<int> lines(axis ? fine.height : fine.width);
  for (int i = 0; i < static_cast<int>(lines.size()); ++i) {
    const double line = coarse.in_cells(fine.centre({i, i}))[axis];
    lines[i] =
        line >= 0 && line < (axis ? coarse.height : coarse.width) ? static_cast<int>(line) : -1;
  }
  return lines;
}

}  // namespace

CoarseMap coarse_map(Belief& belief, const GridFrame& frame, int stride) {
  require(stride > 0 && frame.width > 0 && frame.height > 0 && frame.width % stride == 0 &&
              frame.height % stride == 0,
          "the sides of a coarse map must be multiples of its stride");
  frame.validate();
  const Terrain& terrain = belief.terrain();
  const GridFrame& fine = terrain.frame();
  const std::vector<int> xs = coarse_lines(fine, frame, 0), ys = coarse_lines(fine, frame, 1);
  const auto is_shown = [&](Cell cell) { return xs[cell.x] >= 0 && ys[cell.y] >= 0; };
  const auto adding_to = [&](std::vector<float>& plane, double share) {
    plane.resize(frame.size());
    return [&, share = static_cast<float>(share)](Cell cell) {
      if (!is_shown(cell)) return;
      float& value = plane[frame.index({xs[cell.x], ys[cell.y]})];
      value = std::min(value + share, 1.0f);
    };
  };

  CoarseMap map;
  const double side = fine.resolution / frame.resolution;
  terrain.free().for_each(adding_to(map.free, side * side));
  terrain.occupied().for_each(adding_to(map.occupied, side));
  const auto mark_frontier = adding_to(map.frontier, 1);
  for (const Frontier& frontier : belief.frontiers())
    for (const Cell cell : frontier.cells) mark_frontier(cell);

  const GridFrame lattice{frame.width / stride, frame.height / stride, frame.resolution * stride,
                          frame.origin};
  map.goals.assign(lattice.size(), Point::Constant(std::numeric_limits<double>::quiet_NaN()));
  std::vector<double> offsets(lattice.size(), std::numeric_limits<double>::infinity());
  terrain.reachable(belief.pose().position()).for_each([&](Cell cell) {
    if (!is_shown(cell)) return;
    const Cell square{xs[cell.x] / stride, ys[cell.y] / stride};
    const int index = lattice.index(square);
    const double offset = (fine.centre(cell) - lattice.centre(square)).squaredNorm();
    if (offset < offsets[index]) offsets[index] = offset, map.goals[index] = fine.centre(cell);
  });
  return map;
}

Eigen::AlignedBox2d known_box(Belief& belief) {
  const Terrain& terrain = belief.terrain();
  Eigen::AlignedBox2d box(belief.pose().position());
  terrain.unknown().box().for_each([&](Cell tile) {
    if (terrain.unknown().tile(tile) == kWholeTile) return;
    const Cell first{tile.x * kTile, tile.y * kTile};
    box.extend(terrain.frame().centre(first));
    box.extend(terrain.frame().centre(first + Cell{kTile - 1, kTile - 1}));
  });
  return box;
}

}  // namespace daslam
