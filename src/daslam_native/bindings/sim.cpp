#include "convert.hpp"
#include "sim/simulator.hpp"

namespace daslam::bindings {
namespace {

Output<bool> to_mask(const GridFrame& frame, const BitGrid& cells) {
  return rows<bool>(frame.height, {frame.width}, [&](std::size_t y, bool* row) {
    for (int x = 0; x < frame.width; ++x) row[x] = cells.has({x, static_cast<int>(y)});
  });
}

Pair to_pair(const Milestone& milestone) { return {milestone.path, milestone.time}; }

Output<float> cast(const World& world, const Lidar& lidar, const Pose& pose) {
  require_sane(pose);
  Output<float> ranges(lidar.beams);
  float* data = ranges.mutable_data();
  without_gil([&] { world.cast(lidar, pose * lidar.mount, data); });
  return ranges;
}

}  // namespace

void bind_sim(py::module_& module) {
  py::class_<World, std::shared_ptr<World>>(module, "World",
                                            "A true floor plan. All but its free cells are solid.")
      .def(py::init([](const Grid& grid) {
             require(grid.view.frame.size() > 0, "a world needs at least one cell");
             return without_gil([&] { return std::make_shared<World>(grid.view); });
           }),
           "grid"_a)
      .def(
          "collides",
          [](const World& world, double x, double y, double radius) {
            require_sane({x, y, 0}),
                require(radius >= 0 && radius <= 10, "a radius must be 0 to 10 m");
            return world.collides({x, y}, radius);
          },
          "x"_a, "y"_a, "radius"_a)
      .def("cast", &cast, "lidar"_a, "pose"_a, "The exact ranges for a robot at `pose`.");

  py::class_<Arena, std::shared_ptr<Arena>>(module, "Arena",
                                            "A world as one kind of robot meets it from one start.")
      .def(py::init([](const std::shared_ptr<World>& world, const RobotModel& robot,
                       const std::shared_ptr<Lidar>& lidar, const Pair& start) {
             return without_gil(
                 [&] { return std::make_shared<Arena>(world, robot, lidar, to_point(start)); });
           }),
           "world"_a.none(false), "robot"_a, "lidar"_a.none(false), "start"_a)
      .def_property_readonly(
          "reachable",
          [](const Arena& arena) { return to_mask(arena.world().frame(), arena.reachable()); })
      .def_property_readonly(
          "observable",
          [](const Arena& arena) { return to_mask(arena.world().frame(), arena.observable()); })
      .def_property_readonly("observable_area", &Arena::observable_area);

  py::class_<Coverage>(module, "Coverage", "How much of an arena's floor a lidar has truly swept.")
      .def(py::init<std::shared_ptr<Arena>>(), "arena"_a.none(false))
      .def(
          "look_from",
          [](Coverage& coverage, const Pose& pose, double path, double time) {
            require_sane(pose);
            coverage.look_from(pose, {path, time});
          },
          "pose"_a, "path"_a, "time"_a, NoGil(), "Sweeps from the robot's true pose.")
      .def_property_readonly("swept_area", &Coverage::swept_area)
      .def_property_readonly("completeness", &Coverage::completeness)
      .def_property_readonly(
          "reached_95", [](const Coverage& coverage) { return to_pair(coverage.reached_95()); },
          "Path and time at 95% completeness; NaN before.")
      .def_property_readonly(
          "reached_99", [](const Coverage& coverage) { return to_pair(coverage.reached_99()); })
      .def_property_readonly(
          "unseen",
          [](const Coverage& coverage) {
            return to_mask(coverage.arena().world().frame(), coverage.unseen());
          },
          "Observable floor that the lidar has not swept.");

  py::class_<SensorModel>(module, "SensorModel")
      .def(py::init<double, double, double, double, double, double, double, double, double, double,
                    double, double, double>(),
           py::kw_only(), "scan_rate"_a, "range_sigma"_a, "distance_scale_error"_a,
           "turn_scale_error"_a, "heading_drift"_a, "distance_noise"_a, "heading_noise"_a,
           "turn_noise"_a, "latency"_a = 0.0, "dropout"_a = 0.0, "dark_share"_a = 0.0,
           "slips"_a = 0.0, "people"_a = 0.0);

  py::class_<Simulator>(module, "Simulator", "One robot's true motion and its sensors' readings.")
      .def(py::init<std::shared_ptr<Arena>, SensorModel, Pose, std::uint64_t>(),
           "arena"_a.none(false), "sensors"_a, "start"_a, "seed"_a)
      .def(
          "step",
          [](Simulator& simulator, double linear, double angular) {
            simulator.step({linear, angular});
          },
          "linear"_a, "angular"_a, NoGil())
      .def(
          "add_obstacle",
          [](Simulator& simulator, double x, double y, double radius, bool is_low) {
            simulator.add_obstacle({{x, y}, radius}, is_low);
          },
          "x"_a, "y"_a, "radius"_a, py::kw_only(), "is_low"_a = false,
          "A disc. A low one lies under the lidar, and holds the robot while its wheels turn.")
      .def_property_readonly("time", &Simulator::time)
      .def_property_readonly("odometry", &Simulator::odometry)
      .def_property_readonly("ranges",
                             [](const Simulator& simulator) { return ranges_of(simulator.scan()); })
      .def_property_readonly("has_new_scan", &Simulator::has_new_scan)
      .def_property_readonly("pose", &Simulator::pose)
      .def_property_readonly("velocity",
                             [](const Simulator& simulator) {
                               return Pair{simulator.velocity().linear,
                                           simulator.velocity().angular};
                             })
      .def_property_readonly("path", &Simulator::path)
      .def_property_readonly("collided", &Simulator::collided)
      .def_property_readonly("coverage", py::overload_cast<>(&Simulator::coverage));
}

}  // namespace daslam::bindings
