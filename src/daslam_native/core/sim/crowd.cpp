#include "sim/crowd.hpp"

namespace daslam {
namespace {

constexpr double kBodyRadius = 0.25, kLegRadius = 0.06, kHipWidth = 0.2, kStride = 1.3;  // m
constexpr double kBerth = 0.6;  // m that a person keeps from a robot's footprint
constexpr int kTriesPerPerson = 1000;

}  // namespace

Crowd::Crowd(const Arena& arena, double per_100_square_metres, const Point& robot,
             std::uint64_t seed)
    : random_(seed) {
  require(per_100_square_metres >= 0 && per_100_square_metres <= 20,
          "there may be 0 to 20 people per 100 m^2");
  const GridFrame& frame = arena.world().frame();
  const auto count = static_cast<std::size_t>(
      per_100_square_metres * arena.observable_area() / 100 + random_.uniform());
  for (std::size_t i = 0; i < kTriesPerPerson * count && people_.size() < count; ++i) {
    const Cell cell{static_cast<int>(random_.uniform() * frame.width),
                    static_cast<int>(random_.uniform() * frame.height)};
    const Point at = frame.centre(cell);
    if (arena.reachable().has(cell) && !arena.world().collides(at, kBodyRadius) &&
        (at - robot).norm() > arena.robot().radius + kBerth)
      people_.push_back(
          {{at.x(), at.y(), 2 * kPi * random_.uniform()}, 0.6 + 0.8 * random_.uniform()});
  }
  place_legs();
}

void Crowd::step(const Arena& arena, const Point& robot) {
  for (Person& person : people_) {
    const double pace = person.speed * kStepSeconds;
    const double least_gap =
        std::min(arena.robot().radius + kBerth, (person.pose.position() - robot).norm());
    for (const double most_turn : {0.15, kPi}) {
      const Pose turned = person.pose + Vector3(0, 0, most_turn * (2 * random_.uniform() - 1));
      const Pose next = turned * Pose{pace, 0, 0};
      if ((next.position() - robot).norm() < least_gap ||
          arena.world().collides(next.position(), kBodyRadius))
        continue;
      person.pose = next, person.walked += pace;
      break;
    }
  }
  place_legs();
}

void Crowd::place_legs() {
  legs_.clear();
  for (const Person& person : people_) {
    const Point foot(kStride / 8 * std::sin(2 * kPi * person.walked / kStride), kHipWidth / 2);
    for (const double side : {1, -1})
      legs_.push_back({person.pose * Point(side * foot), kLegRadius});
  }
}

}  // namespace daslam
