#include "explore/surveyor.hpp"

namespace daslam {
namespace {

constexpr double kFruit = 0.2;              // m^2 of new map
constexpr double kGainWorthKeeping = 0.35;  // of what a viewpoint had when it was chosen

}  // namespace

const Candidates& Surveyor::survey(Belief& belief, std::optional<GoalStatus> last_goal) {
  if (memory_.last_goal && last_goal && last_goal != GoalStatus::kInterrupted) {
    if (is_closing_loop_) memory_.loops_tried.push_back(*memory_.last_goal);
    if (last_goal != GoalStatus::kObsolete) memory_.given_up.push_back(*memory_.last_goal);
  }
  if (belief.known_area() > known_area_ + kFruit) {
    known_area_ = belief.known_area(), fruitless_legs_ = 0;
  } else {
    ++fruitless_legs_;
  }
  candidates_ = find_candidates(belief, memory_, offers_loops_);
  // What a closure has yet to redraw may hide a frontier.
  if (candidates_.rows[0].is_stop && belief.slam().is_redrawing()) {
    belief.finish_redrawing();
    candidates_ = find_candidates(belief, memory_, offers_loops_);
  }
  return candidates_;
}

std::optional<Goal> Surveyor::choose(int row) {
  require(row >= 0 && row < Candidates::kRows && candidates_.rows[row].is_offered(),
          "that candidate is not on offer");
  const CandidateFeatures& chosen = candidates_.rows[row];
  if (chosen.is_stop) return std::nullopt;
  Goal goal{candidates_.places.row(row)};
  memory_.last_goal = goal.position;
  is_closing_loop_ = chosen.is_loop;
  if (is_closing_loop_) return goal;
  goal.max_distance = double{leg_towards(chosen.distance)} * std::max(fruitless_legs_ - 1, 1);
  goal.least_gain = kGainWorthKeeping * chosen.gain;
  return goal;
}

}  // namespace daslam
