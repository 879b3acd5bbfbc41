// The floor that a robot can reach, as a graph with a node for each connected piece of a tile. It
// is 64 times smaller than the grid and joins exactly the same places.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "grid/terrain.hpp"

namespace daslam {

class Roadmap {
 public:
  struct Node {
    Cell tile;
    TileBits cells;
    Point place;     // the cell nearest to the tile's middle
    float distance;  // m by path from the robot
    int parent;      // the node before it on that path, or -1
  };

  struct Link {
    int to;
    float length;
  };

  Roadmap(const Terrain& terrain, const Point& robot);

  std::size_t size() const { return nodes_.size(); }
  const Node& operator[](int node) const { return nodes_[node]; }
  // The nodes that the robot can reach, nearest first.
  const std::vector<int>& reached() const { return reached_; }
  // The reached node that holds `place`, or -1.
  int node_at(const Point& place) const;
  // The ways from `place` onto the nodes about it. `terrain` must be the one that it was built
  // from.
  std::vector<Link> entries(const Terrain& terrain, const Point& place) const;
  // The first node past `metres` on the path to `node`, or else that itself.
  const Node& node_after(float metres, int node) const;
  std::vector<float> distances_from(int node) const { return search({{node, 0}}).distance; }
  // Path lengths between nodes. They err long, by the least of two ways that two searches give for
  // all pairs: along the paths from the robot, or from one given node to its neighbour.
  Eigen::MatrixXf distances_between(const std::vector<int>& nodes) const;

 private:
  // The outcome of a search from several sources, by node.
  struct Search {
    std::vector<float> distance;
    std::vector<int> parent, source, order;
  };

  void add_nodes(const BitGrid& passable);
  void add_links();
  int node_holding(Cell cell) const;
  Search search(const std::vector<Link>& sources) const;
  template <typename Visit>
  void for_each_link(int node, Visit visit) const {
    for (int i = first_link_[node]; i < first_link_[node + 1]; ++i) visit(links_[i]);
  }

  GridFrame frame_;
  TileBox box_;
  std::vector<Node> nodes_;
  std::vector<Link> links_;
  std::vector<int> first_node_, first_link_;  // by tile, and by node; each with one more at its end
  std::vector<int> reached_;
};

}  // namespace daslam
