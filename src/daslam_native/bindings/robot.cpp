#include "convert.hpp"
#include "robot/navigator.hpp"
#include "robot/shield.hpp"

namespace daslam::bindings {
namespace {

Pair to_pair(const Velocity& velocity) { return {velocity.linear, velocity.angular}; }

std::optional<Output<double>> path_to_nearest(Belief& belief, const Input<double>& targets) {
  const std::vector<Point> points = to_points(targets);
  const auto path = without_gil(
      [&] { return plan_to_nearest(belief.terrain(), belief.pose().position(), points); });
  return path ? std::optional(point_rows(path->points)) : std::nullopt;
}

void set_bounds(Belief& belief, const std::optional<Input<float>>& distances, double resolution,
                const Pair& origin, const Pair& centre, const std::optional<double>& radius) {
  Fence bounds;
  if (distances) {
    require(distances->ndim() == 2 && distances->size() > 0 && distances->size() <= kMaxCells,
            "distances must be a grid");
    bounds.set_keepout({static_cast<int>(distances->shape(1)),
                        static_cast<int>(distances->shape(0)), resolution, to_point(origin)},
                       {distances->data(), distances->data() + distances->size()});
  }
  if (radius) bounds.set_range(to_point(centre), *radius);
  belief.set_bounds(std::move(bounds));
}

void bind_belief(py::module_& module) {
  py::class_<Belief, std::shared_ptr<Belief>>(
      module, "Belief", "All that a robot can know. Positions are in the grid's frame.")
      .def(py::init([](const RobotModel& robot, const std::shared_ptr<Lidar>& lidar, double time,
                       const Pose& odometry, const Input<float>& ranges, const SlamConfig& config) {
             return std::make_shared<Belief>(robot, config, time, odometry, to_scan(lidar, ranges));
           }),
           "robot"_a, "lidar"_a, "time"_a, "odometry"_a, "ranges"_a, "config"_a)
      .def(
          "observe",
          [](Belief& belief, double time, const Pose& odometry,
             const std::optional<Input<float>>& ranges) {
            const auto scan =
                ranges ? std::optional(to_scan(belief.scan().lidar, *ranges)) : std::nullopt;
            without_gil([&] { belief.observe(time, odometry, scan ? &*scan : nullptr); });
          },
          "time"_a, "odometry"_a, "ranges"_a = py::none(),
          "Takes odometry, and the scan of that moment if there is one.")
      .def(
          "adopt_map",
          [](Belief& belief, const Grid& grid, const Pose& pose) {
            belief.adopt_map(grid.view, pose);
          },
          "grid"_a, "pose"_a, NoGil(),
          "Uses another SLAM's grid, given the robot's present pose in it.")
      .def("adopt_pose", &Belief::adopt_pose, "pose"_a,
           "Corrects the present pose in an adopted map.")
      .def("set_bounds", &set_bounds, py::kw_only(), "distances"_a = py::none(),
           "resolution"_a = 0.05, "origin"_a = Pair{0, 0}, "centre"_a = Pair{0, 0},
           "radius"_a = py::none(),
           "Keeps the robot out of the cells whose distance is 0, and within `radius` of `centre`.")
      .def(
          "room_in_bounds",
          [](const Belief& belief, const Input<double>& places) {
            return column(to_points(places),
                          [&](const Point& at) { return belief.fence().room_in_bounds(at); });
          },
          "places"_a, "Metres from each to where the bounds, with their margin, begin.")
      .def_property_readonly(
          "bumps", [](const Belief& belief) { return point_rows(belief.fence().blocked()); },
          "Where something that the lidar cannot see has stopped the robot.")
      .def_property_readonly("bumps_in_a_row", &Belief::bumps_in_a_row)
      .def(
          "history", [](const Belief& belief) { return belief.slam().history(); }, NoGil())
      .def("continue_from", &Belief::continue_from, "history"_a, "frame"_a, NoGil(),
           "Takes on an earlier run's graph and frame, given this map's frame in that one's.")
      .def("forget_marks", &Belief::forget_marks,
           "Drops the obstacles that the navigator added where the robot was stuck.")
      .def("finish_redrawing", &Belief::finish_redrawing, NoGil(),
           "Completes the grid's correction after a loop closure.")
      .def_property_readonly("time", &Belief::time)
      .def_property_readonly("robot", [](const Belief& belief) { return belief.robot(); })
      .def_property_readonly("ranges",
                             [](const Belief& belief) { return ranges_of(belief.scan()); })
      .def_property_readonly("lidar", [](const Belief& belief) { return *belief.scan().lidar; })
      .def_property_readonly("pose", &Belief::pose)
      .def_property_readonly("covariance", &Belief::covariance)
      .def_property_readonly("d_optimality",
                             [](const Belief& belief) { return d_optimality(belief.covariance()); })
      .def_property_readonly("pose_entropy",
                             [](const Belief& belief) { return pose_entropy(belief.covariance()); })
      .def_property_readonly(
          "grid",
          [](const Belief& belief) {
            return share_grid(belief.grid().frame, belief.grid_storage());
          },
          "A read-only view. Copy its cells to keep them.")
      .def_property_readonly("known_area", &Belief::known_area)
      .def_property_readonly("own_known_area", &Belief::own_known_area,
                             "On the built-in map, even while another is adopted.")
      .def_property_readonly("anchored_pose",
                             [](const Belief& belief) { return belief.slam().anchored_pose(); })
      .def(
          "resolve",
          [](const Belief& belief, const std::vector<AnchoredPose>& poses) {
            return pose_rows(poses, [&](const AnchoredPose& pose) {
              return belief.in_map(belief.slam().resolve(pose));
            });
          },
          "poses"_a, "The present estimate of earlier poses, as rows of x, y, yaw.")
      .def_property_readonly("map_entropy",
                             [](const Belief& belief) { return belief.histogram().entropy(); })
      .def_property_readonly(
          "map_information", [](const Belief& belief) { return belief.histogram().information(); },
          "Bits of map entropy removed so far. It does not jump when the grid grows.")
      .def_property_readonly(
          "keyframes",
          [](const Belief& belief) {
            return pose_rows(belief.slam().graph().poses(),
                             [&](const Pose& pose) { return belief.in_map(pose); });
          },
          "The pose graph's nodes, as rows of x, y, yaw.")
      .def_property_readonly(
          "loops", [](const Belief& belief) { return loop_rows(belief.slam().graph()); },
          "The (earlier, later) keyframes of each loop closure.")
      .def("estimated_completeness", &Belief::estimated_completeness, NoGil())
      .def(
          "frontiers",
          [](Belief& belief) {
            without_gil([&] { belief.frontiers(); });
            return frontier_points(belief.terrain().frame(), belief.frontiers());
          },
          "The frontiers that the robot can reach, each an (n, 2) array of places where it fits.")
      .def("path_to_nearest", &path_to_nearest, "targets"_a,
           "The path to the target that is nearest by path, or None.")
      .def(
          "shield",
          [](const Belief& belief, double linear, double angular) {
            return to_pair(shield({linear, angular}, belief.robot(), belief.near_obstacles()));
          },
          "linear"_a, "angular"_a,
          "The velocity, slowed so that the robot can stop short of what it sees.");
}

// The shield by itself, for a process that needs no map.
struct Shield {
  RobotModel robot;
  std::shared_ptr<const Lidar> lidar;
  NearObstacles obstacles;
};

void bind_shield(py::module_& module) {
  py::class_<Shield>(module, "Shield", "The shield by itself, without a map.")
      .def(py::init([](const RobotModel& robot, const std::shared_ptr<Lidar>& lidar) {
             robot.validate();
             return Shield{robot, lidar, NearObstacles(obstacle_reach(robot))};
           }),
           "robot"_a, "lidar"_a.none(false))
      .def(
          "observe",
          [](Shield& self, const Pose& odometry, const std::optional<Input<float>>& ranges) {
            require_sane(odometry);
            self.obstacles.move_to(odometry);
            if (ranges) self.obstacles.add_scan(to_scan(self.lidar, *ranges));
          },
          "odometry"_a, "ranges"_a = py::none())
      .def(
          "limit",
          [](const Shield& self, double linear, double angular) {
            return to_pair(shield({linear, angular}, self.robot, self.obstacles));
          },
          "linear"_a, "angular"_a);
}

void bind_navigator(py::module_& module) {
  py::enum_<GoalStatus>(module, "GoalStatus")
      .value("DRIVING", GoalStatus::kDriving)
      .value("REACHED", GoalStatus::kReached)
      .value("OBSOLETE", GoalStatus::kObsolete)
      .value("INTERRUPTED", GoalStatus::kInterrupted)
      .value("UNREACHABLE", GoalStatus::kUnreachable)
      .value("BLOCKED", GoalStatus::kBlocked);

  py::class_<Goal>(module, "Goal",
                   "A place to drive to. The drive also ends after `max_distance` metres or, for a "
                   "frontier, once that has been seen.")
      .def(py::init(
               [](double x, double y, const std::optional<double>& max_distance, bool is_frontier) {
                 return Goal{{x, y}, max_distance.value_or(Goal{}.max_distance), is_frontier};
               }),
           "x"_a, "y"_a, py::kw_only(), "max_distance"_a = py::none(), "is_frontier"_a = false)
      .def_property_readonly("x", [](const Goal& goal) { return goal.position.x(); })
      .def_property_readonly("y", [](const Goal& goal) { return goal.position.y(); })
      .def_readonly("max_distance", &Goal::max_distance)
      .def_readonly("is_frontier", &Goal::is_frontier);

  py::class_<Navigator>(module, "Navigator", "Drives to one goal.")
      .def(py::init<Goal>(), "goal"_a)
      .def(
          "drive",
          [](Navigator& navigator, Belief& belief) { return to_pair(navigator.drive(belief)); },
          "belief"_a, NoGil(), "The velocity for the next step. It still has to pass the shield.")
      .def_property_readonly("status", &Navigator::status)
      .def_property_readonly(
          "path", [](const Navigator& navigator) { return point_rows(navigator.path().points); });
}

}  // namespace

void bind_robot(py::module_& module) {
  module.attr("STEP_SECONDS") = kStepSeconds;
  py::class_<RobotModel>(module, "RobotModel")
      .def(py::init<double, double, double, double, double, double>(), py::kw_only(), "radius"_a,
           "half_track"_a, "max_speed"_a, "max_turn_rate"_a, "max_acceleration"_a,
           "max_turn_acceleration"_a)
      .def(
          "limited",
          [](const RobotModel& robot, double linear, double angular) {
            return to_pair(robot.limited({linear, angular}));
          },
          "linear"_a, "angular"_a, "The nearest velocity that the wheels can give.")
      .def_property_readonly("clearance", &RobotModel::clearance)
      .def_readonly("radius", &RobotModel::radius)
      .def_readonly("max_speed", &RobotModel::max_speed)
      .def_readonly("max_turn_rate", &RobotModel::max_turn_rate);
  bind_belief(module);
  bind_shield(module);
  bind_navigator(module);
}

}  // namespace daslam::bindings
