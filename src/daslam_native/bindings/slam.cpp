#include "slam/slam.hpp"

#include <Eigen/Cholesky>

#include "convert.hpp"

namespace daslam::bindings {
namespace {

void require_covariance(const Matrix3& matrix) {
  require(matrix.allFinite() && matrix.llt().info() == Eigen::Success,
          "the matrix must be positive definite");
}

void bind_graph(py::module_& module) {
  py::class_<PoseGraph>(module, "PoseGraph",
                        "Poses tied by relative measurements. The first is the anchor.")
      .def(py::init<Pose>(), "first"_a)
      .def(
          "extend",
          [](PoseGraph& graph, const Pose& change, const Matrix3& covariance) {
            require_sane(change), require_covariance(covariance);
            graph.extend(change, covariance);
          },
          "change"_a, "covariance"_a, "Adds a pose. Both arguments are in the newest pose's frame.")
      .def(
          "close_loop",
          [](PoseGraph& graph, int earlier, int later, const Pose& measured,
             const Matrix3& information) {
            require_sane(measured), require_covariance(information);
            graph.close_loop({earlier, later, measured, information});
          },
          "earlier"_a, "later"_a, "measured"_a, "information"_a, NoGil(),
          "Adds an edge, in the earlier pose's frame, and optimises.")
      .def_property_readonly("poses",
                             [](const PoseGraph& graph) {
                               return pose_rows(graph.poses(),
                                                [](const Pose& pose) { return pose; });
                             })
      .def_property_readonly(
          "newest_marginal",
          [](const PoseGraph& graph) { return Matrix3(graph.newest_marginal()); })
      .def_property_readonly("loops", &loop_rows,
                             "The (earlier, later) poses of each loop closure.");
}

}  // namespace

Output<int> loop_rows(const PoseGraph& graph) {
  std::vector<const Edge*> loops;
  for (const Edge& edge : graph.edges())
    if (&edge != &graph.edges()[graph.edges_at(edge.to).front()]) loops.push_back(&edge);
  return rows<int>(loops.size(), {2}, [&](std::size_t i, int* row) {
    row[0] = loops[i]->from, row[1] = loops[i]->to;
  });
}

void bind_slam(py::module_& module) {
  py::class_<Lidar, std::shared_ptr<Lidar>>(
      module, "Lidar",
      "A lidar's geometry. Its ranges follow REP 117: +inf is no return, -inf is too near "
      "and NaN is a dropped beam.")
      .def(py::init<int, double, double, double, double, Pose>(), py::kw_only(), "beams"_a,
           "angle_min"_a, "angle_increment"_a, "range_min"_a, "range_max"_a, "mount"_a = Pose{})
      .def_readonly("beams", &Lidar::beams)
      .def_readonly("angle_min", &Lidar::angle_min)
      .def_readonly("angle_increment", &Lidar::angle_increment)
      .def_readonly("range_min", &Lidar::range_min)
      .def_readonly("range_max", &Lidar::range_max)
      .def_readonly("mount", &Lidar::mount);

  const SlamConfig defaults;
  py::class_<SlamConfig>(module, "SlamConfig")
      .def(py::init<double, double, double, bool, bool>(), py::kw_only(),
           "resolution"_a = defaults.resolution, "keyframe_distance"_a = defaults.keyframe_distance,
           "keyframe_turn"_a = defaults.keyframe_turn, "close_loops"_a = defaults.close_loops,
           "match_every_scan"_a = defaults.match_every_scan)
      .def_readonly("resolution", &SlamConfig::resolution)
      .def_readonly("keyframe_distance", &SlamConfig::keyframe_distance)
      .def_readonly("keyframe_turn", &SlamConfig::keyframe_turn)
      .def_readonly("close_loops", &SlamConfig::close_loops)
      .def_readonly("match_every_scan", &SlamConfig::match_every_scan);

  bind_graph(module);

  py::class_<AnchoredPose>(module, "AnchoredPose", "A pose that later loop closures carry along.");

  py::class_<Slam>(module, "Slam",
                   "Graph SLAM. The map's frame is the odometry's at the first scan.")
      .def(py::init([](const std::shared_ptr<Lidar>& lidar, const Pose& odometry,
                       const Input<float>& ranges, const SlamConfig& config) {
             return std::make_unique<Slam>(config, odometry, to_scan(lidar, ranges));
           }),
           "lidar"_a, "odometry"_a, "ranges"_a, "config"_a)
      .def(
          "add",
          [](Slam& slam, const Pose& odometry, const Input<float>& ranges) {
            const Scan scan = to_scan(slam.lidar(), ranges);
            without_gil([&] { slam.add_odometry(odometry), slam.add_scan(scan); });
          },
          "odometry"_a, "ranges"_a, "Takes a scan and the odometry at its time.")
      .def(
          "resolve",
          [](const Slam& slam, const std::vector<AnchoredPose>& poses) {
            return pose_rows(poses, [&](const AnchoredPose& pose) { return slam.resolve(pose); });
          },
          "poses"_a, "The present estimate of earlier poses, as rows of x, y, yaw.")
      .def("finish_redrawing", &Slam::finish_redrawing, NoGil(),
           "Completes the grid's correction after a loop closure.")
      .def_property_readonly("anchored_pose", &Slam::anchored_pose)
      .def_property_readonly("pose", &Slam::pose)
      .def_property_readonly("covariance", &Slam::covariance)
      .def_property_readonly(
          "graph", [](const Slam& slam) { return slam.graph(); }, "A copy.")
      .def_property_readonly(
          "grid",
          [](const Slam& slam) {
            return share_grid(slam.map().view().frame, slam.map().storage());
          },
          "A read-only view. Copy its cells to keep them.");
}

}  // namespace daslam::bindings
