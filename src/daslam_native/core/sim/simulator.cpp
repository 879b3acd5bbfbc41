#include "sim/simulator.hpp"

#include <limits>

#include "common/vectorize.hpp"

namespace daslam {
namespace {

constexpr float kDarkRange = 1.5f;  // m
constexpr double kDarkPatch = 0.5;  // m

// The end of an arc, as a chord along the mean heading.
Pose along_arc(const Pose& from, double distance, double turn) {
  const double chord = distance * (1 - turn * turn / 24), heading = from.yaw + turn / 2;
  return from + Vector3(chord * std::cos(heading), chord * std::sin(heading), turn);
}

double approach(double value, double target, double rate) {
  return value + std::clamp(target - value, -rate * kStepSeconds, rate * kStepSeconds);
}

DASLAM_VECTORIZED void add_range_noise(const Lidar& lidar, float sigma, std::uint32_t counter,
                                       float* __restrict ranges) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const float least = lidar.range_min, most = lidar.range_max;
  for (int i = 0, beams = lidar.beams; i < beams; ++i) {
    const float range = ranges[i] + sigma * bell_noise(counter + static_cast<std::uint32_t>(i));
    ranges[i] = range < least ? -kInfinity : range >= most ? kInfinity : range;  // NaN stays
  }
}

}  // namespace

Simulator::Simulator(std::shared_ptr<const Arena> arena, const SensorModel& sensors,
                     const Pose& start, std::uint64_t seed)
    : arena_(std::move(arena)),
      sensors_(sensors),
      random_(seed),
      coverage_(arena_),
      crowd_(*arena_, sensors.people, start.position(), ~seed),
      dark_seed_(Random(seed + 1).bits()) {
  require(sensors.scan_rate >= 1 && sensors.scan_rate <= 1 / kStepSeconds,
          "scan_rate must be 1 to 10 Hz");
  for (const double size :
       {sensors.range_sigma, sensors.distance_scale_error, sensors.turn_scale_error,
        sensors.heading_drift, sensors.distance_noise, sensors.heading_noise, sensors.turn_noise})
    require(size >= 0 && size <= 0.5, "sensor noise and drift must be 0 to 0.5");
  require(sensors.latency >= 0 && sensors.latency <= 0.5, "latency must be 0 to 0.5 s");
  require(sensors.dropout >= 0 && sensors.dropout <= 0.5 && sensors.dark_share >= 0 &&
              sensors.dark_share <= 0.5,
          "dropout and dark_share must be 0 to 0.5");
  require(sensors.slips >= 0 && sensors.slips <= 100, "there may be 0 to 100 slips per 100 m");
  require_sane(start);
  const World& world = arena_->world();
  require(!world.collides(start.position(), arena_->robot().radius),
          "the robot does not fit at the start");
  require(arena_->reachable().has(world.frame().cell_at(start.position())),
          "the start is not on the arena's reachable floor");
  pose_ = odometry_ = start + Vector3::Zero();

  const auto systematic = [&](double size) {
    const double draw = 2 * random_.uniform() - 1;
    return size * (draw + std::copysign(0.5, draw));
  };
  distance_scale_ = 1 + systematic(sensors.distance_scale_error);
  turn_scale_ = 1 + systematic(sensors.turn_scale_error);
  heading_drift_ = systematic(sensors.heading_drift);
  take_scan();
}

void Simulator::step(const Velocity& command) {
  require(std::isfinite(command.linear) && std::isfinite(command.angular),
          "a velocity must be finite");
  move(delayed(arena_->robot().limited(command)));
  crowd_.step(*arena_, pose_.position());
  ++steps_;
  has_new_scan_ = time() * sensors_.scan_rate + 1e-6 >= static_cast<double>(scans_);
  if (has_new_scan_) take_scan();
}

void Simulator::add_obstacle(const Disc& disc, bool is_low) {
  require_sane({disc.centre.x(), disc.centre.y(), 0});
  require(disc.radius > 0 && disc.radius <= 10, "a radius must be 0 to 10 m");
  (is_low ? low_ : tall_).push_back(disc);
}

Discs Simulator::in_view() const {
  Discs all = crowd_.legs();
  all.insert(all.end(), tall_.begin(), tall_.end());
  return all;
}

// The mean of what reaches the wheels during this step.
Velocity Simulator::delayed(const Velocity& command) {
  std::copy_backward(commands_.begin(), commands_.end() - 1, commands_.end());
  commands_.front() = command;
  const double steps = sensors_.latency / kStepSeconds;
  const auto whole = static_cast<std::size_t>(steps);
  const Velocity &newer = commands_[whole], &older = commands_[whole + 1];
  const double share = steps - static_cast<double>(whole);
  return {newer.linear + share * (older.linear - newer.linear),
          newer.angular + share * (older.angular - newer.angular)};
}

void Simulator::move(const Velocity& command) {
  const RobotModel& robot = arena_->robot();
  const Velocity next{approach(velocity_.linear, command.linear, robot.max_acceleration),
                      approach(velocity_.angular, command.angular, robot.max_turn_acceleration)};
  const double distance = (velocity_.linear + next.linear) / 2 * kStepSeconds;
  const double turn = (velocity_.angular + next.angular) / 2 * kStepSeconds;

  const bool slips = is_slipping(distance);
  const double true_distance = distance * (1 - slips * slip_loss_);
  const double true_turn = turn + slips * slip_veer_ * distance;

  // In parts, so that a fast robot cannot pass through a thin wall.
  const int parts = static_cast<int>(std::abs(distance) / (robot.radius / 2)) + 1;
  Pose pose = pose_;
  collided_ = false;
  for (int part = 0; part < parts && !collided_; ++part) {
    pose = along_arc(pose, true_distance / parts, true_turn / parts);
    collided_ =
        distance != 0 && (arena_->world().collides(pose.position(), robot.radius) ||
                          runs_into(in_view(), pose_.position(), pose.position(), robot.radius));
  }
  velocity_ = collided_ ? Velocity{} : next;
  if (collided_) return;
  if (runs_into(low_, pose_.position(), pose.position(), robot.radius)) {
    pose_.yaw = pose.yaw;
  } else {
    pose_ = pose, path_ += std::abs(true_distance);
  }

  const double distance_sigma = sensors_.distance_noise * std::sqrt(std::abs(distance));
  const double turn_sigma = std::sqrt(square(sensors_.heading_noise) * std::abs(distance) +
                                      square(sensors_.turn_noise) * std::abs(turn));
  const double sensed_distance = distance * distance_scale_ + distance_sigma * random_.gaussian();
  const double sensed_turn =
      turn * turn_scale_ + distance * heading_drift_ + turn_sigma * random_.gaussian();
  odometry_ = along_arc(odometry_, sensed_distance, sensed_turn);
}

// A slip lasts 0.3 to 1 s, in which the wheels lose much of their grip, and not both alike.
bool Simulator::is_slipping(double distance) {
  if (slip_steps_ > 0) return --slip_steps_ > 0;
  if (sensors_.slips == 0 || random_.uniform() > sensors_.slips * std::abs(distance) / 100)
    return false;
  slip_steps_ = 3 + static_cast<int>(8 * random_.uniform());
  slip_loss_ = 0.3 + 0.6 * random_.uniform(), slip_veer_ = 1.2 * (random_.uniform() - 0.5);
  return true;
}

void Simulator::spoil_scan() {
  const Lidar& lidar = *scan_.lidar;
  const Pose sensor = pose_ * lidar.mount;
  const Eigen::Matrix2d turn = sensor.rotation();
  for (int beam = 0; beam < lidar.beams; ++beam) {
    float& range = scan_.ranges[beam];
    if (sensors_.dark_share > 0 && range > kDarkRange && range < lidar.range_max) {
      const Cell patch = GridFrame{0, 0, kDarkPatch, Point::Constant(0.013)}.cell_at(
          sensor.position() + turn * scan_.point_at(beam, range));
      const auto key = static_cast<std::uint64_t>(patch.x * std::int64_t{1'000'003} + patch.y);
      if (Random(dark_seed_ + key).uniform() < sensors_.dark_share)
        range = std::numeric_limits<float>::infinity();
    }
    if (random_.uniform() < sensors_.dropout) range = std::numeric_limits<float>::quiet_NaN();
  }
}

void Simulator::take_scan() {
  scan_ = coverage_.look_from(pose_, {path_, time()}, in_view());
  if (sensors_.dropout > 0 || sensors_.dark_share > 0) spoil_scan();
  add_range_noise(*scan_.lidar, static_cast<float>(sensors_.range_sigma),
                  static_cast<std::uint32_t>(random_.bits()), scan_.ranges.data());
  ++scans_;
}

}  // namespace daslam
