#include "explore/tour.hpp"

#include <algorithm>
#include <limits>

namespace daslam {
namespace {

constexpr float kLeastSaving = 0.01f;  // m

}  // namespace

Tour::Tour(const Eigen::MatrixXf& distances, std::vector<int> stops)
    : distances_(distances), stops_(std::move(stops)) {
  for (auto last = stops_.begin(); last + 1 < stops_.end(); ++last)
    std::iter_swap(last + 1, std::min_element(last + 1, stops_.end(), [&](int a, int b) {
                     return distances_(*last, a) < distances_(*last, b);
                   }));
  while (reverse_a_stretch() || move_a_stop()) {
  }
}

float Tour::length() const {
  float sum = 0;
  for (std::size_t i = 0; i < stops_.size(); ++i) sum += hop(stops_[i], i + 1);
  return sum;
}

float Tour::cost_after(std::size_t stop, int place) const {
  const std::size_t next = stop + 1 + (stop + 1 < stops_.size() && stops_[stop + 1] == place);
  return hop(place, stop) + hop(place, next) - hop(stops_[stop], next);
}

float Tour::cost_now(int place) const { return cost_after(0, place); }

float Tour::cost_later(int place) const {
  float least = std::numeric_limits<float>::infinity();
  for (std::size_t stop = 1; stop < stops_.size(); ++stop)
    if (stops_[stop] != place) least = std::min(least, cost_after(stop, place));
  return least;
}

bool Tour::reverse_a_stretch() {
  bool is_shorter = false;
  for (std::size_t first = 1; first < stops_.size(); ++first)
    for (std::size_t last = first + 1; last < stops_.size(); ++last)
      if (hop(stops_[first - 1], last) + hop(stops_[first], last + 1) + kLeastSaving <
          hop(stops_[first - 1], first) + hop(stops_[last], last + 1)) {
        std::reverse(&stops_[first], &stops_[last] + 1);
        is_shorter = true;
      }
  return is_shorter;
}

bool Tour::move_a_stop() {
  bool is_shorter = false;
  for (std::size_t from = 1; from < stops_.size(); ++from) {
    const int place = stops_[from];
    const float cost = cost_after(from - 1, place);
    for (std::size_t stop = 0; stop < stops_.size(); ++stop)
      if (stop != from && cost_after(stop, place) + kLeastSaving < cost) {
        int* const all = stops_.data();
        stop < from ? std::rotate(all + stop + 1, all + from, all + from + 1)
                    : std::rotate(all + from, all + from + 1, all + stop + 1);
        is_shorter = true;
        break;
      }
  }
  return is_shorter;
}

}  // namespace daslam
