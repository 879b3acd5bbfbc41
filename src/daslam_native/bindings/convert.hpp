// Conversions between NumPy and the core's types, shared by the binding files.
#pragma once

#include <pybind11/eigen.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>
#include <optional>

#include "common/scan.hpp"
#include "grid/frontiers.hpp"
#include "slam/pose_graph.hpp"

namespace pybind11::detail {

// A pose is any three numbers going in, and a tuple coming out.
template <>
struct type_caster<daslam::Pose> {
  PYBIND11_TYPE_CASTER(daslam::Pose, const_name("tuple[float, float, float]"));

  bool load(handle source, bool convert) {
    make_caster<std::array<double, 3>> numbers;
    if (!numbers.load(source, convert)) return false;
    const std::array<double, 3>& xyyaw = numbers;
    value = {xyyaw[0], xyyaw[1], xyyaw[2]};
    return true;
  }
  static handle cast(const daslam::Pose& pose, return_value_policy, handle) {
    return make_tuple(pose.x, pose.y, pose.yaw).release();
  }
};

}  // namespace pybind11::detail

namespace daslam::bindings {

namespace py = pybind11;
using namespace py::literals;

// Arrays of the right type and layout are borrowed; others are converted first.
template <typename T>
using Input = py::array_t<T, py::array::c_style | py::array::forcecast>;
template <typename T>
using Output = py::array_t<T>;
using NoGil = py::call_guard<py::gil_scoped_release>;
using Pair = std::pair<double, double>;

inline Point to_point(const Pair& xy) { return {xy.first, xy.second}; }

template <typename Work>
auto without_gil(Work work) {
  const py::gil_scoped_release release;
  return work();
}

// Python's OccupancyGrid: an array that is kept alive, and a view of it.
struct Grid {
  Input<std::int8_t> cells;
  GridView view;
};

// An array of `shape` whose i-th row is written by fill(i, row), without the GIL.
template <typename T, typename Fill>
Output<T> rows(std::size_t count, std::vector<py::ssize_t> shape, Fill fill) {
  py::ssize_t row_size = 1;
  for (const py::ssize_t extent : shape) row_size *= extent;
  shape.insert(shape.begin(), static_cast<py::ssize_t>(count));
  Output<T> array(shape);
  T* data = array.mutable_data();
  without_gil([&] {
    for (std::size_t i = 0; i < count; ++i) fill(i, data + i * row_size);
  });
  return array;
}

// An array of get(item) for each item.
template <typename Items, typename Get>
auto column(const Items& items, Get get) {
  using T = std::decay_t<decltype(get(items[0]))>;
  return rows<T>(items.size(), {}, [&](std::size_t i, T* row) { *row = get(items[i]); });
}

// An (n, 3) array of the poses get(item).
template <typename Items, typename Get>
Output<double> pose_rows(const Items& items, Get get) {
  return rows<double>(items.size(), {3}, [&](std::size_t i, double* row) {
    const Pose pose = get(items[i]);
    row[0] = pose.x, row[1] = pose.y, row[2] = pose.yaw;
  });
}

inline Output<double> point_rows(const std::vector<Point>& points) {
  return rows<double>(points.size(), {2}, [&](std::size_t i, double* row) {
    row[0] = points[i].x(), row[1] = points[i].y();
  });
}

inline void require_rows(const py::array& array, py::ssize_t width, const char* message) {
  require(array.ndim() == 2 && array.shape(1) == width, message);
}

inline std::vector<Point> to_points(const Input<double>& array) {
  require_rows(array, 2, "places must have the shape (n, 2)");
  std::vector<Point> points;
  for (py::ssize_t i = 0; i < array.shape(0); ++i) {
    points.emplace_back(array.at(i, 0), array.at(i, 1));
    require_sane({points.back().x(), points.back().y(), 0});
  }
  return points;
}

inline Scan to_scan(const std::shared_ptr<const Lidar>& lidar, const Input<float>& ranges) {
  require(lidar && ranges.ndim() == 1 && ranges.size() == lidar->beams,
          "a scan needs one range per beam");
  return {lidar, {ranges.data(), ranges.data() + ranges.size()}};
}

inline Output<float> ranges_of(const Scan& scan) {
  return Output<float>(static_cast<py::ssize_t>(scan.ranges.size()), scan.ranges.data());
}

// A read-only grid that shares `storage`.
Grid share_grid(const GridFrame& frame, std::shared_ptr<const std::vector<std::int8_t>> storage);
// One (n, 2) array of cell centres per frontier.
std::vector<Output<double>> frontier_points(const GridFrame& frame,
                                            const std::vector<Frontier>& frontiers);

Output<int> loop_rows(const PoseGraph& graph);

void bind_grid(py::module_& module);
void bind_slam(py::module_& module);
void bind_history(py::module_& module);
void bind_robot(py::module_& module);
void bind_explore(py::module_& module);
void bind_sim(py::module_& module);
void bind_batch(py::module_& module);

}  // namespace daslam::bindings
