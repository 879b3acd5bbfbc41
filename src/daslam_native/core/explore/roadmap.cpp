#include "explore/roadmap.hpp"

#include <limits>

namespace daslam {
namespace {

constexpr float kUnreached = std::numeric_limits<float>::infinity();
// Ever wider squares about a tile's middle.
constexpr TileBits kMiddles[] = {TileBits{1} << 27, 0x0000001818000000, 0x00003c3c3c3c0000,
                                 0x007e7e7e7e7e7e00, kWholeTile};

Cell middle_cell(Cell tile, TileBits cells) {
  const TileBits middle = *std::find_if(std::begin(kMiddles), std::end(kMiddles),
                                        [&](TileBits square) { return square & cells; });
  const int bit = __builtin_ctzll(cells & middle);
  return {tile.x * kTile + (bit & 7), tile.y * kTile + (bit >> 3)};
}

// The cells of the next tile along `step` that touch `cells`.
TileBits across(TileBits cells, Cell step) {
  if (step.x) cells = step.x > 0 ? (cells & kLastColumn) >> 7 : (cells & kFirstColumn) << 7;
  if (step.y) cells = step.y > 0 ? cells >> 56 : cells << 56;
  return cells;
}

}  // namespace

Roadmap::Roadmap(const Terrain& terrain, const Point& robot)
    : frame_(terrain.frame()), box_(terrain.passable().box()) {
  add_nodes(terrain.passable());
  add_links();
  Search found = search(entries(terrain, robot));
  for (const int node : found.order)
    nodes_[node].distance = found.distance[node], nodes_[node].parent = found.parent[node];
  reached_ = std::move(found.order);
}

void Roadmap::add_nodes(const BitGrid& passable) {
  first_node_.reserve(frame_.size() / (kTile * kTile) + 1);
  nodes_.reserve(first_node_.capacity() / 4);
  box_.for_each([&](Cell tile) {
    first_node_.push_back(static_cast<int>(nodes_.size()));
    for (TileBits left = passable.tile(tile); left;) {
      const TileBits piece = flood_within_tile(left & (~left + 1), left);
      nodes_.push_back({tile, piece, frame_.centre(middle_cell(tile, piece)), kUnreached, -1});
      left &= ~piece;
    }
  });
  first_node_.push_back(static_cast<int>(nodes_.size()));
}

// The terrain is padded, so a passable tile has all its neighbours.
void Roadmap::add_links() {
  links_.reserve(8 * nodes_.size());
  for (const Node& node : nodes_) {
    first_link_.push_back(static_cast<int>(links_.size()));
    bool is_joined[4] = {};
    const auto link_along = [&](Cell step) {
      const TileBits touching = across(node.cells, step);
      const int tile = box_.index(node.tile + step);
      bool found = false;
      for (int other = first_node_[tile]; other < first_node_[tile + 1]; ++other)
        if (touching & nodes_[other].cells) {
          links_.push_back({other, static_cast<float>((nodes_[other].place - node.place).norm())});
          found = true;
        }
      return found;
    };
    for (int side = 0; side < 4; ++side) is_joined[side] = link_along(kSides[side]);
    for (int corner = 0; corner < 4; ++corner)
      if (is_joined[corner] && is_joined[(corner + 1) % 4]) link_along(kCorners[corner]);
  }
  first_link_.push_back(static_cast<int>(links_.size()));
}

int Roadmap::node_holding(Cell cell) const {
  if (!frame_.contains(cell)) return -1;
  const int tile = box_.index(tile_of(cell));
  for (int node = first_node_[tile]; node < first_node_[tile + 1]; ++node)
    if (nodes_[node].cells & bit_of(cell)) return node;
  return -1;
}

int Roadmap::node_at(const Point& place) const {
  const int node = node_holding(frame_.cell_at(place));
  return node >= 0 && nodes_[node].distance < kUnreached ? node : -1;
}

std::vector<Roadmap::Link> Roadmap::entries(const Terrain& terrain, const Point& place) const {
  std::vector<Link> ways;
  const auto add = [&](int node) {
    if (std::none_of(ways.begin(), ways.end(), [&](const Link& way) { return way.to == node; }))
      ways.push_back({node, static_cast<float>((nodes_[node].place - place).norm())});
  };
  for (const Cell cell : terrain.footholds(place)) {
    add(node_holding(cell));
    for_each_link(node_holding(cell), [&](const Link& link) { add(link.to); });
  }
  return ways;
}

const Roadmap::Node& Roadmap::node_after(float metres, int node) const {
  while (nodes_[node].parent >= 0 && nodes_[nodes_[node].parent].distance > metres)
    node = nodes_[node].parent;
  return nodes_[node];
}

// Dijkstra's, with a ring of buckets half a tile wide. A node that is improved is queued again.
Roadmap::Search Roadmap::search(const std::vector<Link>& sources) const {
  constexpr int kBuckets = 64;
  const std::size_t count = nodes_.size();
  Search found{std::vector(count, kUnreached), std::vector(count, -1), std::vector(count, -1), {}};
  std::vector<Link> buckets[kBuckets];
  std::vector<bool> is_listed(count);
  const auto per_metre = static_cast<float>(2 / (kTile * frame_.resolution));
  int waiting = 0;
  const auto offer = [&](int node, float distance, int parent, int source) {
    if (distance >= found.distance[node]) return;
    found.distance[node] = distance, found.parent[node] = parent, found.source[node] = source;
    buckets[static_cast<int>(distance * per_metre) % kBuckets].push_back({node, distance});
    ++waiting;
  };
  for (std::size_t i = 0; i < sources.size(); ++i)
    offer(sources[i].to, sources[i].length, -1, static_cast<int>(i));
  for (int level = 0; waiting > 0; level = (level + 1) % kBuckets)
    for (std::vector<Link>& bucket = buckets[level]; !bucket.empty();) {
      const Link way = bucket.back();
      bucket.pop_back(), --waiting;
      if (way.length > found.distance[way.to]) continue;
      if (!is_listed[way.to]) is_listed[way.to] = true, found.order.push_back(way.to);
      for_each_link(way.to, [&](const Link& link) {
        offer(link.to, way.length + link.length, way.to, found.source[way.to]);
      });
    }
  return found;
}

Eigen::MatrixXf Roadmap::distances_between(const std::vector<int>& nodes) const {
  const auto count = static_cast<int>(nodes.size());
  Eigen::MatrixXf shared = Eigen::MatrixXf::Zero(count, count);  // m that two paths have in common
  std::vector<int> first_user(nodes_.size(), -1);
  for (int i = 0; i < count; ++i) {
    int fork = nodes[i];
    for (; fork >= 0 && first_user[fork] < 0; fork = nodes_[fork].parent) first_user[fork] = i;
    for (int k = 0; k < i && fork >= 0; ++k)
      shared(i, k) = shared(k, i) = std::min(nodes_[fork].distance, shared(first_user[fork], k));
    shared(i, i) = nodes_[nodes[i]].distance;
  }
  Eigen::MatrixXf between = shared.diagonal().replicate(1, count) +
                            shared.diagonal().transpose().replicate(count, 1) - 2 * shared;

  std::vector<Link> sources;
  for (const int node : nodes) sources.push_back({node, 0});
  const Search nearest = search(sources);
  for (const int node : nearest.order)
    for_each_link(node, [&](const Link& link) {
      float& way = between(nearest.source[node], nearest.source[link.to]);
      way = std::min(way, nearest.distance[node] + link.length + nearest.distance[link.to]);
    });
  between = between.cwiseMin(between.transpose()).eval();
  for (int via = 0; via < count; ++via)
    for (int to = 0; to < count; ++to)
      between.col(to).array() =
          between.col(to).array().min(between.col(via).array() + between(via, to));
  return between;
}

}  // namespace daslam
