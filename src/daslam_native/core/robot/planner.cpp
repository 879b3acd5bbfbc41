#include "robot/planner.hpp"

#include <array>

namespace daslam {
namespace {

constexpr int kStraight = 12, kDiagonal = 17;  // cost of a step
constexpr double kComfort = 0.09;              // m of spare clearance below which steps cost more
constexpr int kTightestPenalty = 24;
constexpr int kBuckets = 128;  // more than one step can add to cost and heuristic together

// Per-cell search state that needs no clearing between searches, so that a short search is quick
// on a large map.
struct Scratch {
  struct Entry {
    std::uint32_t cost = 0;
    std::uint16_t search = 0;
    std::uint8_t arrival = 0;  // the step that led here, or kStart
    bool is_settled = false;
  };
  static constexpr std::uint8_t kStart = 8;

  void begin(std::size_t cells) {
    if (++search == 0 || entries.size() < cells)
      entries.assign(std::max(cells, entries.size()), {}), search = 1;
    for (std::vector<Cell>& bucket : buckets) bucket.clear();
  }

  std::vector<Entry> entries;
  std::uint16_t search = 0;
  std::array<std::vector<Cell>, kBuckets> buckets;
};

Scratch& thread_scratch() {
  thread_local Scratch scratch;
  return scratch;
}

Cell step_of(int direction) { return direction < 4 ? kSides[direction] : kCorners[direction - 4]; }

std::array<int, 256> penalties_by_clearance(const Terrain& terrain) {
  std::array<int, 256> penalties;
  for (int clearance = 0; clearance < 256; ++clearance) {
    const double spare = clearance * Terrain::kClearanceStep - terrain.needed_clearance();
    penalties[clearance] = static_cast<int>(
        kTightestPenalty * std::min(square(std::max(1 - spare / kComfort, 0.0)), 2.0));
  }
  return penalties;
}

// A* with a ring of buckets for its queue (Dial, 1969).
template <typename IsGoal, typename Heuristic>
std::optional<Path> search(const Terrain& terrain, const Point& start, IsGoal is_goal,
                           Heuristic heuristic) {
  const GridFrame& frame = terrain.frame();
  const BitGrid& passable = terrain.passable();
  const std::array<int, 256> penalties = penalties_by_clearance(terrain);
  const std::vector<Cell> footholds = terrain.footholds(start);
  if (footholds.empty()) return std::nullopt;
  Scratch& scratch = thread_scratch();
  scratch.begin(frame.size());

  int waiting = 0;
  const auto offer = [&](Cell cell, std::uint32_t cost, int arrival) {
    Scratch::Entry& entry = scratch.entries[frame.index(cell)];
    if (entry.search == scratch.search && (entry.is_settled || entry.cost <= cost)) return;
    entry = {cost, scratch.search, static_cast<std::uint8_t>(arrival), false};
    scratch.buckets[(cost + heuristic(cell)) % kBuckets].push_back(cell);
    ++waiting;
  };
  // Footholds are about equally near, so they all enter the first bucket.
  int level = 0;
  for (const Cell cell : footholds) level = std::max(level, heuristic(cell));
  for (const Cell cell : footholds) offer(cell, level - heuristic(cell), Scratch::kStart);

  while (waiting > 0) {
    std::vector<Cell>& bucket = scratch.buckets[level % kBuckets];
    if (bucket.empty()) {
      ++level;
      continue;
    }
    Cell cell = bucket.back();
    bucket.pop_back(), --waiting;
    Scratch::Entry& entry = scratch.entries[frame.index(cell)];
    if (entry.is_settled) continue;
    entry.is_settled = true;
    if (is_goal(cell)) {
      Path path{{frame.centre(cell)}};
      for (int arrival;
           (arrival = scratch.entries[frame.index(cell)].arrival) != Scratch::kStart;) {
        cell = {cell.x - step_of(arrival).x, cell.y - step_of(arrival).y};
        path.points.push_back(frame.centre(cell));
      }
      std::reverse(path.points.begin(), path.points.end());
      return path;
    }
    const std::uint32_t cost = entry.cost + penalties[terrain.clearance(cell)];
    bool is_open[4];
    for (int side = 0; side < 4; ++side)
      if ((is_open[side] = passable.has(cell + kSides[side])))
        offer(cell + kSides[side], cost + kStraight, side);
    for (int corner = 0; corner < 4; ++corner)
      if ((is_open[corner] || is_open[(corner + 1) % 4]) && passable.has(cell + kCorners[corner]))
        offer(cell + kCorners[corner], cost + kDiagonal, corner + 4);
  }
  return std::nullopt;
}

}  // namespace

double Path::length() const {
  double total = 0;
  for (std::size_t i = 1; i < points.size(); ++i) total += (points[i] - points[i - 1]).norm();
  return total;
}

std::optional<Path> plan_to(const Terrain& terrain, const Point& start, const Point& goal,
                            double tolerance) {
  const GridFrame& frame = terrain.frame();
  const Cell target = frame.cell_at(goal);
  if (!frame.contains(target)) return std::nullopt;
  const double reach_squared = square(tolerance / frame.resolution);
  return search(
      terrain, start,
      [&](Cell cell) {
        return square<double>(cell.x - target.x) + square<double>(cell.y - target.y) <=
               reach_squared;
      },
      [&](Cell cell) {
        const int dx = std::abs(cell.x - target.x), dy = std::abs(cell.y - target.y);
        return kStraight * std::max(dx, dy) + (kDiagonal - kStraight) * std::min(dx, dy);
      });
}

std::optional<Path> plan_to_nearest(const Terrain& terrain, const Point& start,
                                    const std::vector<Point>& targets) {
  if (targets.empty()) return std::nullopt;
  BitGrid goals(terrain.frame());
  for (const Point& target : targets)
    if (const Cell cell = terrain.frame().cell_at(target); terrain.frame().contains(cell))
      goals.add(cell);
  return search(terrain, start, [&](Cell cell) { return goals.has(cell); }, [](Cell) { return 0; });
}

}  // namespace daslam
