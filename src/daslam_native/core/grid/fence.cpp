#include "grid/fence.hpp"

namespace daslam {
namespace {

constexpr double kBlockedRadius = 0.15;  // m
constexpr int kRays = 48;

}  // namespace

void Fence::set_keepout(const GridFrame& frame, std::vector<float> distances) {
  frame.validate();
  require(distances.size() == frame.size() &&
              std::all_of(distances.begin(), distances.end(), [](float each) { return each >= 0; }),
          "a keep-out needs a distance for each cell");
  frame_ = frame, distances_ = std::move(distances);
}

void Fence::set_range(const Point& centre, double radius) {
  require_sane({centre.x(), centre.y(), 0});
  require(radius > 0, "a range must be positive");
  centre_ = centre, radius_ = radius;
}

double Fence::room_in_bounds(const Point& place) const {
  double room = radius_ - (place - centre_).norm();
  if (!distances_.empty()) {
    // Between the four centres about it, so that it has no steps to get caught on.
    const Point at = frame_.in_cells(place).array() - 0.5;
    const Point on_mask = at.cwiseMax(0).cwiseMin(Point(frame_.width - 1, frame_.height - 1));
    const Cell low{static_cast<int>(on_mask.x()), static_cast<int>(on_mask.y())};
    const auto along_row = [&](int y) {
      const float* row = &distances_[frame_.index({0, std::min(y, frame_.height - 1)})];
      return row[low.x] +
             (on_mask.x() - low.x) * (row[std::min(low.x + 1, frame_.width - 1)] - row[low.x]);
    };
    const double distance =
        along_row(low.y) + (on_mask.y() - low.y) * (along_row(low.y + 1) - along_row(low.y));
    const double off_mask = (at - on_mask).norm() * frame_.resolution;
    room = std::min(room, std::hypot(distance, off_mask) - frame_.resolution / std::sqrt(2));
  }
  return room - kMargin;
}

double Fence::room_to_blocked(const Point& place) const {
  double room = std::numeric_limits<double>::infinity();
  for (const Point& each : blocked_) room = std::min(room, (each - place).norm() - kBlockedRadius);
  return room;
}

std::vector<Eigen::Vector2f> Fence::points_around(const Pose& robot, double reach) const {
  std::vector<Eigen::Vector2f> points;
  const double here = room_at(robot.position());
  // A robot that a correction has put just inside must still be able to leave.
  const double level = std::min(here - 0.02, 0.0);
  for (int ray = 0; ray < kRays && here < reach; ++ray) {
    const Point direction = Pose{0, 0, 2 * kPi * ray / kRays} * Point(1, 0);
    const Point along = robot.rotation() * direction;
    for (double way = here - level; way < reach;) {
      const double room = room_at(robot.position() + way * along) - level;
      if (room < 0.005) {
        points.push_back((way * direction).cast<float>());
        break;
      }
      way += room;
    }
  }
  return points;
}

}  // namespace daslam
