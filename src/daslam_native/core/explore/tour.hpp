// A short open path through some places, given the distances between them all.
#pragma once

#include <Eigen/Core>
#include <vector>

namespace daslam {

class Tour {
 public:
  // It begins at the first of `stops`. `distances` must outlive it.
  Tour(const Eigen::MatrixXf& distances, std::vector<int> stops);

  float length() const;
  // Metres that it costs to call at `place` before the other stops, and at best after one of them.
  // The second is infinite when there is no other.
  float cost_now(int place) const;
  float cost_later(int place) const;

 private:
  // To stop `to`, which may lie past the end.
  float hop(int place, std::size_t to) const {
    return to < stops_.size() ? distances_(place, stops_[to]) : 0;
  }
  float cost_after(std::size_t stop, int place) const;
  bool reverse_a_stretch();
  bool move_a_stop();

  const Eigen::MatrixXf& distances_;
  std::vector<int> stops_;
};

}  // namespace daslam
