#include "sim/world.hpp"

#include <limits>

#include "common/vectorize.hpp"

namespace daslam {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Faces that are turned to the sensor, relative to it. Each runs counter-clockwise.
struct VisibleFaces {
  std::vector<float> x0, y0, x1, y1;
  std::vector<int> first_beam, last_beam;
  int count = 0;

  void make_room(std::size_t more) {
    if (count + more <= x0.size()) return;
    for (auto* column : {&x0, &y0, &x1, &y1}) column->resize(2 * (count + more));
    first_beam.resize(x0.size()), last_beam.resize(x0.size());
  }
};

// Like a depth buffer: each face lowers the range of the beams between its ends. Faces that meet
// share the same floats there, so no beam slips between them.
DASLAM_VECTORIZED void rasterise(VisibleFaces& faces, const Lidar& lidar, double yaw,
                                 float resolution, float* __restrict scratch,
                                 float* __restrict ranges) {
  const int beams = lidar.beams, count = faces.count;
  const float c = static_cast<float>(std::cos(yaw)), s = static_cast<float>(std::sin(yaw));
  float *per_x = scratch, *per_y = scratch + beams;  // metres of beam per cell along each axis
  const float *cos = lidar.cos.data(), *sin = lidar.sin.data();
  for (int i = 0; i < beams; ++i) {
    per_x[i] = resolution / std::abs(c * cos[i] - s * sin[i]);
    per_y[i] = resolution / std::abs(s * cos[i] + c * sin[i]);
    ranges[i] = kInfinity;
  }

  const float zero = in_turns(yaw + lidar.angle_min);
  const auto beams_per_turn = static_cast<float>(2 * kPi / lidar.angle_increment);
  const float *x0 = faces.x0.data(), *y0 = faces.y0.data(), *x1 = faces.x1.data(),
              *y1 = faces.y1.data();
  int *first = faces.first_beam.data(), *last = faces.last_beam.data();
  for (int i = 0; i < count; ++i) {
    const float from = bearing_in_turns(x0[i], y0[i], zero),
                to = bearing_in_turns(x1[i], y1[i], zero);
    first[i] = static_cast<int>(from * beams_per_turn) + 1;
    // A face across the first beam is marked by a negative end.
    const int end = static_cast<int>(to * beams_per_turn) + 1;
    last[i] = to < from - 0.25f ? -end : end;
  }

  for (int i = 0; i < count; ++i) {
    const bool faces_along_x = x0[i] == x1[i];
    const float distance = std::abs(faces_along_x ? x0[i] : y0[i]);
    const float* stretch = faces_along_x ? per_x : per_y;
    const auto lower = [&](int begin, int end) {
      for (int beam = begin; beam < std::min(end, beams); ++beam)
        ranges[beam] = std::min(ranges[beam], distance * stretch[beam]);
    };
    if (last[i] < 0) lower(0, -last[i]);
    lower(first[i], last[i] < 0 ? beams : last[i]);
  }
  const float range_max = lidar.range_max;
  for (int i = 0; i < beams; ++i) ranges[i] = ranges[i] < range_max ? ranges[i] : kInfinity;
}

}  // namespace

World::World(const GridView& grid)
    : frame_(grid.frame),
      floor_(grid.frame),
      blocks_{{0, 0}, {(grid.frame.width - 1) / kBlock, (grid.frame.height - 1) / kBlock}} {
  for (int y = 0; y < frame_.height; ++y)
    for (int x = 0; x < frame_.width; ++x)
      if (is_free(grid.at({x, y}))) floor_.add({x, y});
  faces_.resize(static_cast<std::size_t>(blocks_.columns()) * blocks_.rows());
  blocks_.for_each([&](Cell block) { trace_faces(block); });
}

void World::trace_faces(Cell block) {
  const Cell corner{block.x * kBlock, block.y * kBlock};
  for (int side = 0; side < 4; ++side) {
    const bool along_x = side % 2 == 0;
    std::vector<Face>& faces = faces_[blocks_.index(block)][side];
    for (int line = 0; line < kBlock; ++line)
      for (int step = 0; step < kBlock; ++step) {
        const Cell cell = corner + (along_x ? Cell{line, step} : Cell{step, line});
        if (!floor_.has(cell) || floor_.has(cell + kSides[side])) continue;
        const auto level = static_cast<float>((along_x ? cell.x : cell.y) + (side < 2));
        const auto from = static_cast<float>(along_x ? cell.y : cell.x);
        if (!faces.empty() && faces.back().level == level && faces.back().to == from) {
          faces.back().to = from + 1;
        } else {
          faces.push_back({level, from, from + 1});
        }
      }
  }
}

bool World::collides(const Point& centre, double radius) const {
  if (!floor_.has(frame_.cell_at(centre))) return true;
  const Point at = frame_.in_cells(centre);
  const double reach = radius / frame_.resolution;
  const TileBox near{tile_of(frame_.cell_at(centre - Point::Constant(radius))),
                     tile_of(frame_.cell_at(centre + Point::Constant(radius)))};
  bool touches = false;
  near.for_each([&](Cell tile) {
    for_each_cell(tile, ~floor_.tile(tile), [&](Cell solid) {
      const double dx = std::max(std::abs(solid.x + 0.5 - at.x()) - 0.5, 0.0);
      const double dy = std::max(std::abs(solid.y + 0.5 - at.y()) - 0.5, 0.0);
      touches |= dx * dx + dy * dy < reach * reach;
    });
  });
  return touches;
}

void World::cast(const Lidar& lidar, const Pose& sensor, float* ranges) const {
  thread_local VisibleFaces visible_storage;
  thread_local std::vector<float> scratch;
  VisibleFaces& visible = visible_storage;
  visible.count = 0;
  scratch.resize(2 * static_cast<std::size_t>(lidar.beams));

  const Eigen::Vector2f at = frame_.in_cells(sensor.position()).cast<float>();
  const auto reach = static_cast<float>(lidar.range_max / frame_.resolution);
  const auto block_at = [&](float offset) {
    const Cell cell = frame_.cell_at(sensor.position() + Point::Constant(offset));
    return Cell{cell.x / kBlock, cell.y / kBlock};
  };
  TileBox{block_at(-lidar.range_max), block_at(lidar.range_max)}.within(blocks_).for_each(
      [&](Cell block) {
        for (int side = 0; side < 4; ++side) {
          const std::vector<Face>& faces = faces_[blocks_.index(block)][side];
          visible.make_room(faces.size());
          const int axis = side % 2;
          const float outward = side < 2 ? 1.0f : -1.0f, level_at = at[axis],
                      along_at = at[1 - axis];
          const bool ascending = side == 0 || side == 3;
          float* level0 = (axis ? visible.y0 : visible.x0).data();
          float* level1 = (axis ? visible.y1 : visible.x1).data();
          float* along0 = (axis ? visible.x0 : visible.y0).data();
          float* along1 = (axis ? visible.x1 : visible.y1).data();
          if (!ascending) std::swap(along0, along1);
          int count = visible.count;
          for (const Face& face : faces) {
            const float level = face.level - level_at, from = face.from - along_at,
                        to = face.to - along_at;
            const float aside = std::max(std::max(from, -to), 0.0f);
            level0[count] = level1[count] = level, along0[count] = from, along1[count] = to;
            count += (level * outward > 1e-3f) & (level * level + aside * aside < reach * reach);
          }
          visible.count = count;
        }
      });
  rasterise(visible, lidar, sensor.yaw, static_cast<float>(frame_.resolution), scratch.data(),
            ranges);
}

}  // namespace daslam
