// People who wander over an arena's floor. A lidar sees their legs. They do not walk into a robot.
#pragma once

#include "sim/arena.hpp"
#include "sim/discs.hpp"
#include "sim/random.hpp"

namespace daslam {

class Crowd {
 public:
  Crowd(const Arena& arena, double per_100_square_metres, const Point& robot, std::uint64_t seed);

  void step(const Arena& arena, const Point& robot);
  const Discs& legs() const { return legs_; }

 private:
  struct Person {
    Pose pose;
    double speed, walked = 0;
  };

  void place_legs();

  Random random_;
  std::vector<Person> people_;
  Discs legs_;
};

}  // namespace daslam
