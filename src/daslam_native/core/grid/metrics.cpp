#include "grid/metrics.hpp"

#include <Eigen/LU>
#include <limits>
#include <numeric>

#include "common/vectorize.hpp"
#include "grid/grid_ray.hpp"

namespace daslam {
namespace {

constexpr int kRun = 64;  // cells

double determinant_of(const Matrix3& covariance) {
  const double determinant = covariance.determinant();
  require(covariance.allFinite() && std::isfinite(determinant), "a covariance must be finite");
  return std::max(determinant, 0.0);
}

// Maps are mostly long runs of one value, which are counted at once.
DASLAM_VECTORIZED std::size_t count_whole_runs(const std::uint8_t* cells, std::size_t size,
                                               std::int64_t* counts) {
  std::size_t first = 0;
  for (; first + kRun <= size; first += kRun) {
    const std::uint8_t* run = cells + first;
    std::uint8_t like_first = 0, unknown = 0, empty = 0, full = 0;
    for (int i = 0; i < kRun; ++i) {
      like_first += run[i] == run[0];
      unknown += run[i] == 255, empty += run[i] == 0, full += run[i] == 100;
    }
    if (unknown + empty + full == kRun) {
      counts[255] += unknown, counts[0] += empty, counts[100] += full;
    } else if (like_first == kRun) {
      counts[run[0]] += kRun;
    } else {
      for (int i = 0; i < kRun; ++i) ++counts[run[i]];
    }
  }
  return first;
}

}  // namespace

double d_optimality(const Matrix3& covariance) { return std::cbrt(determinant_of(covariance)); }

double pose_entropy(const Matrix3& covariance) {
  return 1.5 * (1 + std::log(2 * kPi)) + 0.5 * std::log(determinant_of(covariance));
}

CellHistogram::CellHistogram(const GridView& grid) {
  const auto* cells = reinterpret_cast<const std::uint8_t*>(grid.cells);
  const std::size_t size = grid.frame.size();
  for (std::size_t i = count_whole_runs(cells, size, counts_.data()); i < size; ++i)
    ++counts_[cells[i]];
}

std::int64_t CellHistogram::count(int first, int end) const {
  return std::accumulate(counts_.begin() + first, counts_.begin() + end, std::int64_t{0});
}

double CellHistogram::information() const {
  static const auto bits_by_value = [] {
    std::array<double, 128> bits;
    bits.fill(1);
    for (int value = 1; value < 100; ++value) {
      const double p = value / 100.0;
      bits[value] = 1 + p * std::log2(p) + (1 - p) * std::log2(1 - p);
    }
    return bits;
  }();
  return std::inner_product(bits_by_value.begin(), bits_by_value.end(), counts_.begin(), 0.0);
}

double known_share(const GridView& grid, const GridView& reference, const Pose& grid_frame) {
  require_sane(grid_frame);
  const Pose to_grid = grid_frame.inverse();
  const Eigen::Matrix2d turn = to_grid.rotation();
  std::int64_t floor = 0, known = 0;
  for (int y = 0; y < reference.frame.height; ++y)
    for (int x = 0; x < reference.frame.width; ++x) {
      if (!is_free(reference.at({x, y}))) continue;
      ++floor;
      known +=
          grid.at(grid.frame.cell_at(to_grid.position() + turn * reference.frame.centre({x, y}))) >=
          0;
    }
  require(floor > 0, "the reference has no free floor");
  return static_cast<double>(known) / static_cast<double>(floor);
}

float distance_to_unknown(const GridView& grid, const Point& from, const Point& direction,
                          double range) {
  if (!grid.frame.contains(grid.frame.cell_at(from))) return 0;
  GridRay ray(grid, from, direction);
  return ray.pass(is_free, range) && is_unknown(ray.value())
             ? ray.distance()
             : std::numeric_limits<float>::infinity();
}

float obstacle_nearness(const GridView& grid, const Point& from, const Point& direction,
                        double range) {
  if (!grid.frame.contains(grid.frame.cell_at(from))) return 0;
  GridRay ray(grid, from, direction);
  return ray.pass(is_free, range) && is_occupied(ray.value())
             ? 0.01f * ray.value() * std::exp(-ray.distance())
             : 0;
}

}  // namespace daslam
