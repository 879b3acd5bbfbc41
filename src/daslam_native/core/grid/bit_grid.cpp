#include "grid/bit_grid.hpp"

#include <utility>

namespace daslam {

std::int64_t BitGrid::count() const {
  std::int64_t total = 0;
  for (const TileBits bits : tiles_) total += count_bits(bits);
  return total;
}

TileBits BitGrid::beside(Cell at) const {
  return beside_within_tile(tile(at)) | (tile({at.x - 1, at.y}) & kLastColumn) >> 7 |
         (tile({at.x + 1, at.y}) & kFirstColumn) << 7 | tile({at.x, at.y - 1}) >> 56 |
         tile({at.x, at.y + 1}) << 56;
}

std::vector<Cell> BitGrid::tiles_in_use() const {
  std::vector<Cell> used;
  box_.for_each([&](Cell at) {
    if (tile(at)) used.push_back(at);
  });
  return used;
}

void BitGrid::flood(const BitGrid& allowed) {
  std::vector<Cell> changed = tiles_in_use();
  const auto fill = [&](Cell at) {
    const TileBits room = allowed.tile(at) & ~tile(at);
    if (!room) return;
    const TileBits seeds = beside(at) & room;
    if (!seeds) return;
    (*this)[at] |= flood_within_tile(seeds, room);
    changed.push_back(at);
  };
  for (std::size_t next = 0; next < changed.size(); ++next) {
    const Cell at = changed[next];
    fill(at);
    for (const Cell side : kSides) fill(at + side);
  }
}

void BitGrid::spread(const BitGrid& allowed, int steps) {
  std::vector<Cell> changed = tiles_in_use();
  std::vector<std::pair<Cell, TileBits>> gains;
  const auto reach = [&](Cell at) {
    const TileBits room = allowed.tile(at) & ~tile(at);
    if (const TileBits gained = room ? beside(at) & room : 0) gains.emplace_back(at, gained);
  };
  for (; steps > 0 && !changed.empty(); --steps) {
    gains.clear();
    for (const Cell at : changed) {
      reach(at);
      for (const Cell side : kSides) reach(at + side);
    }
    changed.clear();
    for (const auto& [at, gained] : gains) {
      if (gained & ~tile(at)) changed.push_back(at);
      (*this)[at] |= gained;
    }
  }
}

}  // namespace daslam
