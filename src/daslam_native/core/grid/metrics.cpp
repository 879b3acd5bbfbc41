#include "grid/metrics.hpp"

#include <Eigen/LU>
#include <limits>
#include <numeric>

#include "common/vectorize.hpp"
#include "grid/bit_grid.hpp"
#include "grid/grid_ray.hpp"

namespace daslam {
namespace {

constexpr int kCounters = 32, kBlock = 128 * kCounters;  // cells; each count fits in a byte

double determinant_of(const Matrix3& covariance) {
  const double determinant = covariance.determinant();
  require(covariance.allFinite() && std::isfinite(determinant), "a covariance must be finite");
  return std::max(determinant, 0.0);
}

// Most cells are unknown, 0 or 100. This counts those, and marks the others with a 1.
DASLAM_VECTORIZED void count_common(const std::uint8_t* __restrict cells,
                                    std::uint8_t* __restrict is_other, std::int64_t* counts) {
  std::uint8_t unknown[kCounters] = {}, empty[kCounters] = {}, full[kCounters] = {};
  for (int first = 0; first < kBlock; first += kCounters)
#pragma GCC unroll 1  // unrolled, it is not vectorised
    for (int i = 0; i < kCounters; ++i) {
      const std::uint8_t value = cells[first + i];
      unknown[i] += value == 255, empty[i] += value == 0, full[i] += value == 100;
      is_other[first + i] = (value != 255) & (value != 0) & (value != 100);
    }
  counts[255] += std::accumulate(unknown, unknown + kCounters, 0);
  counts[0] += std::accumulate(empty, empty + kCounters, 0);
  counts[100] += std::accumulate(full, full + kCounters, 0);
}

void count_block(const std::uint8_t* cells, std::int64_t* counts) {
  std::array<TileBytes, kBlock / sizeof(TileBytes)> is_other;
  count_common(cells, reinterpret_cast<std::uint8_t*>(&is_other), counts);
  for (const TileBytes& marks : is_other) {
    for (TileBits bits = to_bits(marks); bits; bits &= bits - 1)
      ++counts[cells[__builtin_ctzll(bits)]];
    cells += marks.size();
  }
}

}  // namespace

double d_optimality(const Matrix3& covariance) { return std::cbrt(determinant_of(covariance)); }

double pose_entropy(const Matrix3& covariance) {
  return 1.5 * (1 + std::log(2 * kPi)) + 0.5 * std::log(determinant_of(covariance));
}

CellHistogram::CellHistogram(const GridView& grid) {
  const auto* cells = reinterpret_cast<const std::uint8_t*>(grid.cells);
  const std::size_t size = grid.frame.size();
  std::size_t i = 0;
  for (; i + kBlock <= size; i += kBlock) count_block(cells + i, counts_.data());
  for (; i < size; ++i) ++counts_[cells[i]];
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
