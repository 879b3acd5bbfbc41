#include "convert.hpp"
#include "robot/belief.hpp"

namespace daslam::bindings {
namespace {

// Each edge is a row: from, to, the pose measured, and the information matrix.
constexpr py::ssize_t kEdgeWidth = 14;

History make_history(const std::shared_ptr<Lidar>& lidar, const Input<float>& ranges,
                     const Input<double>& poses, const Input<double>& edges) {
  require_rows(ranges, lidar->beams, "a history needs one range per beam");
  require_rows(poses, 3, "poses must have the shape (n, 3)");
  require_rows(edges, kEdgeWidth, "edges must have the shape (n, 14)");
  History history;
  for (py::ssize_t i = 0; i < ranges.shape(0); ++i)
    history.scans.push_back({lidar, {ranges.data(i), ranges.data(i) + lidar->beams}});
  for (py::ssize_t i = 0; i < poses.shape(0); ++i)
    history.poses.push_back({poses.at(i, 0), poses.at(i, 1), poses.at(i, 2)});
  for (py::ssize_t i = 0; i < edges.shape(0); ++i) {
    const double* row = edges.data(i);
    require(std::abs(row[0]) < 1e9 && std::abs(row[1]) < 1e9, "an edge must join two poses");
    history.edges.push_back({static_cast<int>(row[0]),
                             static_cast<int>(row[1]),
                             {row[2], row[3], row[4]},
                             Matrix3(row + 5)});
  }
  require(!history.poses.empty() && history.scans.size() == history.poses.size(),
          "a history needs a scan for each pose");
  history.poses = PoseGraph(history.poses, history.edges).poses();
  return history;
}

}  // namespace

void bind_history(py::module_& module) {
  py::class_<History>(module, "History",
                      "A pose graph and its scans, for another run to go on from.")
      .def(py::init(&make_history), "lidar"_a.none(false), "ranges"_a, "poses"_a, "edges"_a)
      .def_property_readonly("lidar", [](const History& all) { return *all.scans.back().lidar; })
      .def_property_readonly(
          "ranges",
          [](const History& all) {
            return rows<float>(
                all.scans.size(), {all.scans.back().lidar->beams}, [&](std::size_t i, float* row) {
                  require(all.scans[i].ranges.size() == all.scans.back().ranges.size(),
                          "the scans are of different lidars");
                  std::copy(all.scans[i].ranges.begin(), all.scans[i].ranges.end(), row);
                });
          })
      .def_property_readonly("poses",
                             [](const History& all) {
                               return pose_rows(all.poses, [](const Pose& pose) { return pose; });
                             })
      .def_property_readonly(
          "edges",
          [](const History& all) {
            return rows<double>(all.edges.size(), {kEdgeWidth}, [&](std::size_t i, double* row) {
              const Edge& edge = all.edges[i];
              row[0] = edge.from, row[1] = edge.to;
              row[2] = edge.measured.x, row[3] = edge.measured.y, row[4] = edge.measured.yaw;
              std::copy_n(edge.information.data(), 9, row + 5);
            });
          },
          "Rows of from, to, the pose measured, and the 3x3 information.")
      .def(
          "draw",
          [](const History& all) {
            OccupancyMap map(SlamConfig{}.resolution);
            without_gil([&] {
              for (std::size_t i = 0; i < all.scans.size(); ++i)
                map.draw(all.scans[i], all.poses[i]);
            });
            return share_grid(map.view().frame, map.storage());
          },
          "Its map.");
}

}  // namespace daslam::bindings
