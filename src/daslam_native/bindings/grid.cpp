#include "convert.hpp"
#include "grid/metrics.hpp"

namespace daslam::bindings {
namespace {

Grid make_grid(const Input<std::int8_t>& cells, double resolution, const Pair& origin) {
  require(cells.ndim() == 2 && cells.size() <= kMaxCells &&
              std::max(cells.shape(0), cells.shape(1)) <= kMaxCells,
          "a grid is a 2D array of at most 2^28 cells");
  const GridFrame frame{static_cast<int>(cells.shape(1)), static_cast<int>(cells.shape(0)),
                        resolution, to_point(origin)};
  frame.validate();
  return {cells, {frame, cells.data()}};
}

struct Survey {
  Terrain terrain;
  std::vector<Frontier> frontiers;
};

Survey survey(const Grid& grid, double clearance, const std::optional<Pair>& position,
              double least_pocket) {
  const py::gil_scoped_release release;
  Terrain terrain(clearance);
  terrain.read(grid.view);
  terrain.refresh();
  if (position) require_sane({position->first, position->second, 0});
  auto frontiers = find_frontiers(
      terrain, position ? terrain.reachable(to_point(*position)) : terrain.passable(),
      least_pocket);
  return {std::move(terrain), std::move(frontiers)};
}

}  // namespace

Grid share_grid(const GridFrame& frame, std::shared_ptr<const std::vector<std::int8_t>> storage) {
  using Storage = decltype(storage);
  const py::capsule owner(new Storage(storage),
                          [](void* held) { delete static_cast<Storage*>(held); });
  Input<std::int8_t> cells({frame.height, frame.width}, storage->data(), owner);
  cells.attr("flags").attr("writeable") = false;
  return {cells, {frame, storage->data()}};
}

std::vector<Output<double>> frontier_points(const GridFrame& frame,
                                            const std::vector<Frontier>& frontiers) {
  std::vector<Output<double>> arrays;
  for (const Frontier& frontier : frontiers) {
    std::vector<Point> points;
    for (const Cell cell : frontier.cells) points.push_back(frame.centre(cell));
    arrays.push_back(point_rows(points));
  }
  return arrays;
}

void bind_grid(py::module_& module) {
  py::class_<Grid>(module, "OccupancyGrid",
                   "A grid in Nav2's convention: cells[row, column] with row 0 lowest, -1 unknown, "
                   "0 to 49 free and 50 to 100 occupied. A contiguous int8 array is not copied.")
      .def(py::init(&make_grid), "cells"_a, "resolution"_a, "origin"_a = Pair{0, 0})
      .def_property_readonly("cells",
                             [](const Grid& grid) { return Output<std::int8_t>(grid.cells); })
      .def_property_readonly("resolution",
                             [](const Grid& grid) { return grid.view.frame.resolution; })
      .def_property_readonly("origin", [](const Grid& grid) {
        return Pair{grid.view.frame.origin.x(), grid.view.frame.origin.y()};
      });

  module.def("d_optimality", &d_optimality, "covariance"_a,
             "The geometric mean of a 3x3 covariance's eigenvalues.");
  module.def("pose_entropy", &pose_entropy, "covariance"_a,
             "The differential entropy, in nats, of a Gaussian with this 3x3 covariance.");
  module.def(
      "map_entropy", [](const Grid& grid) { return CellHistogram(grid.view).entropy(); }, "grid"_a,
      NoGil(), "Bits, summed over the cells. An unknown cell holds one.");
  module.def(
      "known_area",
      [](const Grid& grid) {
        return static_cast<double>(CellHistogram(grid.view).known()) * grid.view.frame.cell_area();
      },
      "grid"_a, NoGil(), "Square metres that are not unknown.");
  module.def(
      "grid_metrics",
      [](const Grid& grid) {
        const CellHistogram cells = without_gil([&] { return CellHistogram(grid.view); });
        const auto area = [&](std::int64_t count) {
          return static_cast<double>(count) * grid.view.frame.cell_area();
        };
        return std::map<std::string, double>{{"entropy", cells.entropy()},
                                             {"information", cells.information()},
                                             {"known_area", area(cells.known())},
                                             {"free_area", area(cells.free())},
                                             {"occupied_area", area(cells.known() - cells.free())}};
      },
      "grid"_a,
      "In one pass: entropy and information in bits, and the known, free and occupied areas.");
  module.def(
      "known_share",
      [](const Grid& grid, const Grid& reference, const Pose& frame) {
        return known_share(grid.view, reference.view, frame);
      },
      "grid"_a, "reference"_a, "frame"_a = Pose{}, NoGil(),
      "The share of the reference's free cells that the grid knows. `frame` is the pose of the "
      "grid's frame in the reference's.");
  module.def(
      "frontiers",
      [](const Grid& grid, double clearance, const std::optional<Pair>& position,
         double least_pocket) {
        const Survey found = survey(grid, clearance, position, least_pocket);
        return frontier_points(found.terrain.frame(), found.frontiers);
      },
      "grid"_a, py::kw_only(), "clearance"_a = 0.0, "position"_a = py::none(),
      "least_pocket"_a = 0.0,
      "Groups of free cells beside the unknown, each an (n, 2) array of centres. Only cells "
      "`clearance` metres from obstacles and connected to `position` count, and only groups "
      "with `least_pocket` square metres of unknown behind them.");
  module.def(
      "estimated_completeness",
      [](const Grid& grid, double clearance, const std::optional<Pair>& position) {
        const Survey found = survey(grid, clearance, position, kLeastPocket);
        return without_gil(
            [&] { return estimate_completeness(grid.view, found.terrain, found.frontiers); });
      },
      "grid"_a, py::kw_only(), "clearance"_a = 0.15, "position"_a = py::none(),
      "Free floor as a share of itself and what its frontiers seem to hide.");
}

}  // namespace daslam::bindings
