// Where a grid lies in the plane, and a borrowed view of an occupancy grid.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "common/pose.hpp"
#include "common/require.hpp"

namespace daslam {

struct Cell {
  int x = 0, y = 0;
  Cell operator+(Cell other) const { return {x + other.x, y + other.y}; }
};

inline constexpr Cell kSides[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
inline constexpr Cell kCorners[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
inline constexpr std::int64_t kMaxCells = std::int64_t{1} << 28;

struct GridFrame {
  int width = 0, height = 0;
  double resolution = 0.05;
  Point origin = Point::Zero();  // the outer corner of cell (0, 0)

  std::size_t size() const { return static_cast<std::size_t>(width) * height; }
  double cell_area() const { return resolution * resolution; }
  bool contains(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < width && cell.y < height;
  }
  int index(Cell cell) const { return cell.y * width + cell.x; }
  Point in_cells(const Point& point) const { return (point - origin) / resolution; }
  Cell cell_at(const Point& point) const {
    const Point at = in_cells(point).cwiseMax(-2e9).cwiseMin(2e9);
    return {static_cast<int>(std::floor(at.x())), static_cast<int>(std::floor(at.y()))};
  }
  Point centre(Cell cell) const { return origin + resolution * Point(cell.x + 0.5, cell.y + 0.5); }
  bool operator==(const GridFrame& other) const {
    return width == other.width && height == other.height && resolution == other.resolution &&
           origin == other.origin;
  }

  void validate() const {
    require(resolution >= 0.005 && resolution <= 1, "a grid's resolution must be 0.005 to 1 m");
    require(static_cast<std::int64_t>(size()) <= kMaxCells, "a grid has at most 2^28 cells");
    require_sane({origin.x(), origin.y(), 0});
  }
};

// Nav2's convention: row 0 is the lowest, -1 is unknown, 0 to 100 is the chance of an obstacle.
inline constexpr std::int8_t kUnknown = -1;
inline constexpr auto is_unknown = [](std::int8_t value) { return value < 0; };
inline constexpr auto is_occupied = [](std::int8_t value) { return value >= 50; };
inline constexpr auto is_free = [](std::int8_t value) { return value >= 0 && value < 50; };

struct GridView {
  GridFrame frame;
  const std::int8_t* cells = nullptr;

  std::int8_t at(Cell cell) const {
    return frame.contains(cell) ? cells[frame.index(cell)] : kUnknown;
  }
};

}  // namespace daslam
