// All that a planner who knows the floor plan needs of it: posts to look from, what each one sees,
// and how far it is from everywhere.
#pragma once

#include <memory>

#include "explore/roadmap.hpp"
#include "sim/arena.hpp"

namespace daslam {

class Atlas {
 public:
  using Entries = std::vector<Roadmap::Link>;

  Atlas(std::shared_ptr<const Arena> arena, const Point& start);

  const Arena& arena() const { return *arena_; }
  int posts() const { return static_cast<int>(nodes_.size()); }
  // The tiles, numbered as in the arena's floor, of which the post sees the greater part.
  const std::vector<int>& sight(int post) const { return sights_[post]; }
  const std::vector<int>& posts_near(int post) const { return near_[post]; }

  float distance(int post, int other) const { return to_node(post, nodes_[other]); }
  Entries entries(const Point& place) const { return roadmap_.entries(terrain_, place); }
  // From the place that has those entries. 0 if it has none.
  float distance(const Entries& from, int post) const;

 private:
  static constexpr float kStep = 0.01f;  // m

  float to_node(int post, int node) const {
    return kStep * distances_[static_cast<std::size_t>(node) * nodes_.size() + post];
  }

  std::shared_ptr<const Arena> arena_;
  Terrain terrain_;
  Roadmap roadmap_;
  std::vector<int> nodes_;                // of the posts
  std::vector<std::uint16_t> distances_;  // by node, and then by post
  std::vector<std::vector<int>> sights_, near_;
};

}  // namespace daslam
