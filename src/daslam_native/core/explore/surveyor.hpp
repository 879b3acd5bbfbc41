// Offers candidates over one run, and turns the choice into a goal. Whatever is chosen, the run
// makes progress: no place is offered again once reached, and legs lengthen while the map does not
// grow.
#pragma once

#include "explore/candidates.hpp"
#include "robot/navigator.hpp"

namespace daslam {

class Surveyor {
 public:
  explicit Surveyor(bool offers_loops) : offers_loops_(offers_loops) {}

  // `last_goal` says how the drive to the last choice ended.
  const Candidates& survey(Belief& belief, std::optional<GoalStatus> last_goal);
  // From the last survey. Nothing for stopping.
  std::optional<Goal> choose(int row);
  // Offers again the places that could not be reached or seen from.
  void try_again() { memory_.given_up.clear(), memory_.last_goal.reset(); }

 private:
  bool offers_loops_;
  Candidates candidates_;
  Memory memory_;
  bool is_closing_loop_ = false;
  double known_area_ = 0;
  int fruitless_legs_ = 0;
};

}  // namespace daslam
