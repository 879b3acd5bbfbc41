// Correlative scan matching (Olson, 2009).
#include <algorithm>
#include <cstdint>

#include "common/vectorize.hpp"
#include "slam/scan_matcher.hpp"

namespace daslam {
namespace {

constexpr double kCell = 0.1;     // m
constexpr double kFarthest = 15;  // m; farther points would need finer turns
constexpr int kMostPoints = 128;  // their scores fit 16 bits
constexpr int kLanes = 16;        // shifts scored at once
constexpr std::uint8_t kScoreBySquaredCells[] = {255, 170, 110, 0, 45, 30, 0, 0, 8};

// The range within which nine tenths of the points lie.
double typical_range(const Surface& scan) {
  if (scan.empty()) return 1;
  std::vector<float> ranges;
  ranges.reserve(scan.size());
  for (const SurfacePoint& point : scan) ranges.push_back(point.position.squaredNorm());
  const auto nth = ranges.begin() + static_cast<std::ptrdiff_t>(ranges.size() * 9 / 10);
  std::nth_element(ranges.begin(), nth, ranges.end());
  return std::clamp<double>(std::sqrt(*nth), 2, kFarthest);
}

std::vector<Point> thin_out(const Surface& scan) {
  std::vector<Point> points;
  const std::size_t stride = scan.size() / kMostPoints + 1;
  for (std::size_t i = 0; i < scan.size(); i += stride)
    if (scan[i].position.norm() < kFarthest) points.push_back(scan[i].position.cast<double>());
  return points;
}

std::vector<std::uint8_t> blur_map(const LocalMap& map, const GridFrame& frame) {
  std::vector<std::uint8_t> scores(frame.size() + kLanes);
  for (const SurfacePoint& point : map.points()) {
    const Cell cell = frame.cell_at(point.position.cast<double>());
    if (!frame.contains(cell + Cell{-2, -2}) || !frame.contains(cell + Cell{2, 2})) continue;
    if (scores[frame.index(cell)] == kScoreBySquaredCells[0]) continue;
    for (int y = -2; y <= 2; ++y)
      for (int x = -2; x <= 2; ++x) {
        std::uint8_t& score = scores[frame.index(cell + Cell{x, y})];
        score = std::max(score, kScoreBySquaredCells[x * x + y * y]);
      }
  }
  return scores;
}

// Sums the scores under the points for each of `side` x `side` shifts. Rows are `stride` long.
DASLAM_VECTORIZED void score_shifts(const std::uint8_t* scores, int width,
                                    const std::vector<int>& corners, int side, int stride,
                                    std::uint16_t* __restrict totals) {
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < stride; x += kLanes) {
      std::uint16_t sums[kLanes] = {};
      for (const int corner : corners) {
        const std::uint8_t* row = scores + corner + y * width + x;
#pragma GCC unroll 1
        for (int lane = 0; lane < kLanes; ++lane)
          sums[lane] = static_cast<std::uint16_t>(sums[lane] + row[lane]);
      }
      std::copy_n(sums, kLanes, totals + y * stride + x);
    }
}

}  // namespace

SearchWindow window_of(const Matrix3& covariance, double sigmas) {
  return {sigmas * std::sqrt(std::max(covariance(0, 0), covariance(1, 1))),
          sigmas * std::sqrt(covariance(2, 2))};
}

bool needs_search(const Surface& scan, const SearchWindow& window) {
  return window.shift + window.turn * typical_range(scan) > 0.25;
}

SearchResult search_match(const LocalMap& map, const Surface& scan, const Pose& centre,
                          const SearchWindow& window) {
  const std::vector<Point> points = thin_out(scan);
  double range = 0;
  for (const Point& point : points) range = std::max(range, point.norm());
  const int shifts = static_cast<int>(window.shift / kCell) + 1, side = 2 * shifts + 1;
  const int stride = (side + kLanes - 1) / kLanes * kLanes;
  const int half = static_cast<int>(range / kCell) + shifts + 4;
  const GridFrame frame{2 * half, 2 * half, kCell,
                        centre.position() - Point::Constant(half * kCell)};
  const std::vector<std::uint8_t> scores = blur_map(map, frame);

  const double turn_step = kCell / typical_range(scan);
  const int turns = static_cast<int>(window.turn / turn_step) + 1;
  std::vector<std::uint16_t> totals(static_cast<std::size_t>(2 * turns + 1) * side * stride);
  std::vector<int> corners(points.size());
  for (int turn = -turns; turn <= turns; ++turn) {
    const Eigen::Matrix2d to_cells = Pose{0, 0, centre.yaw + turn * turn_step}.rotation() / kCell;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Point at = to_cells * points[i] + Point::Constant(half - shifts);
      corners[i] = frame.index({static_cast<int>(at.x()), static_cast<int>(at.y())});
    }
    score_shifts(scores.data(), frame.width, corners, side, stride,
                 &totals[(turn + turns) * side * stride]);
  }

  // Visits the poses that score over `least`, which the visitor may raise.
  const auto for_each_over = [&](const double& least, const auto& visit) {
    for (int turn = -turns; turn <= turns; ++turn)
      for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
          if (const double total = totals[((turn + turns) * side + y) * stride + x]; total > least)
            visit(Vector3((x - shifts) * kCell, (y - shifts) * kCell, turn * turn_step), total);
  };
  Vector3 best_offset = Vector3::Zero();
  double best = 0, best_total = 0, rival = 0;
  for_each_over(best, [&](const Vector3& offset, double total) {
    const double remoteness = offset.head<2>().squaredNorm() / square(shifts * kCell) +
                              square(offset.z() / (turns * turn_step));
    const double score = total * (1 - 0.08 * remoteness);
    if (score > best) best = score, best_total = total, best_offset = offset;
  });
  for_each_over(rival, [&](const Vector3& offset, double total) {
    const Vector3 apart = offset - best_offset;
    if (apart.head<2>().norm() > 4.5 * kCell || std::abs(apart.z()) > 6 * turn_step) rival = total;
  });
  return {centre + best_offset, best_total > 0 ? rival / best_total : 1};
}

}  // namespace daslam
