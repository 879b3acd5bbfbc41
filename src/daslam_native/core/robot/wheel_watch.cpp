#include "robot/wheel_watch.hpp"

#include <utility>

namespace daslam {
namespace {

constexpr double kStretch = 0.07;    // m of odometry between checks
constexpr double kBumpTravel = 0.2;  // m; more than a wheel slips by
constexpr double kMostTurn = 0.2;    // rad in a stretch
constexpr int kLeastWitnesses = 8;   // beams
constexpr double kSlopeSpan = 0.07;  // rad each way

enum class Verdict { kMoved, kStill, kUnknown };

// Asks the beams whose range that motion should have changed.
Verdict compare(const Scan& before, const Scan& now, const Pose& motion) {
  const Lidar& lidar = *now.lidar;
  const Point shift = lidar.mount.rotation().transpose() * motion.position();
  const int span = std::max(static_cast<int>(kSlopeSpan / lidar.angle_increment), 1);
  const auto turn = static_cast<int>(std::lround(motion.yaw / lidar.angle_increment));
  const int edge = span + std::abs(turn);
  int witnesses = 0, unchanged = 0;
  for (int beam = edge; beam < lidar.beams - edge; beam += std::max(span / 2, 1)) {
    if (!before.is_hit(beam - span) || !before.is_hit(beam) || !before.is_hit(beam + span) ||
        !now.is_hit(beam - turn))
      continue;
    const double range = before.ranges[beam], left = before.ranges[beam + span],
                 right = before.ranges[beam - span];
    const double slope = (left - right) / (2 * span * lidar.angle_increment * range);
    const double ahead = shift.x() * lidar.cos[beam] + shift.y() * lidar.sin[beam];
    const double aside = shift.y() * lidar.cos[beam] - shift.x() * lidar.sin[beam];
    // Close by, noise swamps the slope of a wall alongside.
    const double expected = std::abs(ahead - (range > 0.8 ? slope * aside : 0));
    const bool is_smooth =
        std::abs(left + right - 2 * range) < 0.1 && std::abs(slope) < (range > 0.8 ? 2 : 0.7);
    if (!is_smooth || expected < 0.8 * shift.norm()) continue;
    ++witnesses;
    unchanged += std::abs(now.ranges[beam - turn] - range) < 0.4 * expected;
  }
  if (witnesses < kLeastWitnesses) return Verdict::kUnknown;
  return unchanged > 0.7 * witnesses ? Verdict::kStill : Verdict::kMoved;
}

}  // namespace

Pose WheelWatch::observe(const Pose& odometry, const Scan* scan) {
  Pose now = correction_ * odometry;
  if (!scan) return now;
  const Pose motion = before_.to(now);
  const bool has_turned = std::abs(motion.yaw) > kMostTurn;
  if (!has_turned && motion.position().norm() < kStretch) return now;
  const Verdict verdict = has_turned ? Verdict::kUnknown : compare(scan_before_, *scan, motion);
  if (verdict == Verdict::kStill) {
    now = {before_.x, before_.y, now.yaw};
    correction_ = now * odometry.inverse();
    vain_travel_ = motion.x + (motion.x * vain_travel_ > 0 ? vain_travel_ : 0);
  } else if (verdict == Verdict::kMoved) {
    vain_travel_ = 0, bumps_in_a_row_ = 0;
  }
  before_ = now, scan_before_ = *scan;
  return now;
}

int WheelWatch::take_bump() {
  if (std::abs(vain_travel_) < kBumpTravel) return 0;
  ++bumps_in_a_row_;
  return std::exchange(vain_travel_, 0) > 0 ? 1 : -1;
}

}  // namespace daslam
