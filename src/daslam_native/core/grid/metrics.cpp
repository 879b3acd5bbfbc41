#include "grid/metrics.hpp"

#include <Eigen/LU>
#include <limits>
#include <numeric>

#include "common/vectorize.hpp"

namespace daslam {
namespace {

constexpr int kRun = 64;  // cells

double determinant_of(const Matrix3& covariance) {
  require(covariance.allFinite(), "a covariance must be finite");
  return std::max(covariance.determinant(), 0.0);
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

float distance_to_unknown(const GridView& grid, const Point& from, double bearing, double range) {
  // One step per row or column crossed, so a wall one cell thick stops the ray.
  Point step(std::cos(bearing), std::sin(bearing));
  step /= step.cwiseAbs().maxCoeff();
  const double step_length = step.norm() * grid.frame.resolution;
  if (!grid.frame.contains(grid.frame.cell_at(from))) return 0;

  // In fixed point. Left of or below the grid, a coordinate wraps round to beyond it.
  constexpr double kOne = 0x1p32;
  const auto fixed = [](double cells) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(cells * kOne));
  };
  const Point start = grid.frame.in_cells(from);
  const std::uint64_t dx = fixed(step.x()), dy = fixed(step.y());
  const auto width = static_cast<std::uint64_t>(grid.frame.width);
  const auto height = static_cast<std::uint64_t>(grid.frame.height);
  std::uint64_t x = fixed(start.x()), y = fixed(start.y());
  for (int i = 0, steps = static_cast<int>(std::ceil(range / step_length)); i < steps; ++i) {
    const std::uint64_t column = x >> 32, row = y >> 32;
    const std::int8_t value =
        column < width && row < height ? grid.cells[row * width + column] : kUnknown;
    if (!is_free(value)) {
      if (is_occupied(value)) break;
      return static_cast<float>(i * step_length);
    }
    x += dx, y += dy;
  }
  return std::numeric_limits<float>::infinity();
}

}  // namespace daslam
