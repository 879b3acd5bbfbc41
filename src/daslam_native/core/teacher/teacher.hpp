// A planner that knows the floor plan, and follows a run with the shortest tour that it can find
// over the floor still unseen. It serves training only: as a yardstick of the work left, and of
// each move.
#pragma once

#include "sim/coverage.hpp"
#include "sim/random.hpp"
#include "teacher/atlas.hpp"

namespace daslam {

class Teacher {
 public:
  Teacher(std::shared_ptr<const Atlas> atlas, std::uint64_t seed);

  // Anneals the tour for where the robot now is, and for what it has seen.
  // It may leave `share_left` of the floor unseen.
  void follow(const Coverage& coverage, const Point& robot, double share_left);
  // Metres of the tour, and a price on the floor that it leaves unseen.
  double work_left() const { return length() + price_of(missed_); }
  // The length of the tour if it began at `place`, after at most one change of its order.
  double length_from(const Point& place) const;

 private:
  // A change of order that brings the stops from `first` to `last` to the front, in that direction.
  struct Opening {
    int first = 0, last = 0;
    bool turns_rest = false;  // the stops that came before them are then taken backwards
    double length = 1e9;      // from its first stop on
  };

  int stops() const { return static_cast<int>(tour_.size()); }
  double hop(int from_stop, int to_stop) const;
  double to_post(int stop, int post) const;
  double length() const;
  double price_of(int missed_cells) const;
  void count(int post, int sign);
  void anneal(int moves, double first_temperature);
  int draw(int below) {
    return static_cast<int>(random_.bits() % static_cast<std::uint64_t>(below));
  }
  int draw_stop() { return draw(draw(2) ? stops() : std::min(stops(), 6)); }
  bool accepts(double rise) {
    return rise <= 0 || rise < -temperature_ * std::log(random_.uniform());
  }
  void try_replacing(int stop, int post);
  void try_adding(int post);
  void try_reordering();
  void find_openings();
  const Opening& best_opening(const Atlas::Entries& from) const;
  void begin_with(Opening opening);

  std::shared_ptr<const Atlas> atlas_;
  Random random_;
  double temperature_ = 0, share_left_ = 0;
  Atlas::Entries robot_;
  std::vector<int> tour_;          // posts
  std::vector<Opening> openings_;  // the best for each stop
  struct TileState {
    std::int16_t unseen = 0, watchers = 0;  // cells, and stops that see it
  };
  std::vector<TileState> tiles_;
  int missed_ = 0;  // unseen cells that no stop sees
};

}  // namespace daslam
