// A ray over a grid, in one step per row or column crossed.
#pragma once

#include "grid/grid.hpp"

namespace daslam {

class GridRay {
 public:
  // `from` must be on the grid or near it. Cells off the grid read as unknown.
  GridRay(const GridView& grid, const Point& from, const Point& direction)
      : cells_(grid.cells), width_(grid.frame.width), height_(grid.frame.height) {
    const double stretch = 1 / direction.cwiseAbs().maxCoeff();
    const Point start = grid.frame.in_cells(from);
    step_length_ = static_cast<float>(stretch * grid.frame.resolution);
    x_ = fixed(start.x()), y_ = fixed(start.y());
    dx_ = fixed(direction.x() * stretch), dy_ = fixed(direction.y() * stretch);
  }

  std::int8_t value() const {
    const std::uint64_t column = x_ >> 32, row = y_ >> 32;
    return column < width_ && row < height_ ? cells_[row * width_ + column] : kUnknown;
  }
  float distance() const { return static_cast<float>(steps_) * step_length_; }
  float step_length() const { return step_length_; }

  // Moves on while the cells pass `test`. Returns false if it got as far as `range` metres.
  template <typename Test>
  bool pass(Test test, double range) {
    const int last = static_cast<int>(static_cast<float>(range) / step_length_ + 0.9999f);
    // On a copy, which no cell can alias, so that it stays in registers.
    GridRay ray = *this;
    for (; ray.steps_ < last && test(ray.value()); ++ray.steps_) ray.x_ += dx_, ray.y_ += dy_;
    *this = ray;
    return steps_ < last;
  }

 private:
  // Left of or below the grid, a coordinate wraps round to beyond it.
  static std::uint64_t fixed(double cells) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(cells * 0x1p32));
  }

  const std::int8_t* cells_;
  std::uint64_t width_, height_, x_, y_, dx_, dy_;
  float step_length_;
  int steps_ = 0;
};

}  // namespace daslam
