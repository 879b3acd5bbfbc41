// A set of cells, stored as one 64-bit word per 8 x 8 tile so that whole tiles are handled at once.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "grid/grid.hpp"

namespace daslam {

using TileBits = std::uint64_t;  // bit 8 * row + column
inline constexpr int kTile = 8;
inline constexpr TileBits kWholeTile = ~TileBits{0};
inline constexpr TileBits kFirstColumn = 0x0101010101010101, kLastColumn = kFirstColumn << 7;

inline Cell tile_of(Cell cell) { return {cell.x >> 3, cell.y >> 3}; }
inline TileBits bit_of(Cell cell) { return TileBits{1} << ((cell.y & 7) * kTile + (cell.x & 7)); }
inline int count_bits(TileBits bits) { return __builtin_popcountll(bits); }

// A tile with a byte of 0 or 1 for each cell, for vector loops.
using TileBytes = std::array<std::uint8_t, kTile * kTile>;

inline TileBits to_bits(const TileBytes& bytes) {
  TileBits bits = 0;
  for (int row = 0; row < kTile; ++row) {
    std::uint64_t eight;
    std::memcpy(&eight, &bytes[row * kTile], sizeof eight);
    bits |= (eight * 0x0102040810204080 >> 56) << (row * kTile);
  }
  return bits;
}

inline TileBytes to_bytes(TileBits bits) {
  TileBytes bytes;
  for (int row = 0; row < kTile; ++row) {
    const std::uint64_t spread = (bits >> (row * kTile) & 0xff) * kFirstColumn & 0x8040201008040201;
    const std::uint64_t eight = (spread + 0x7f7f7f7f7f7f7f7f) >> 7 & kFirstColumn;
    std::memcpy(&bytes[row * kTile], &eight, sizeof eight);
  }
  return bytes;
}

inline TileBits beside_within_tile(TileBits bits) {
  return (bits & ~kLastColumn) << 1 | (bits & ~kFirstColumn) >> 1 | bits << 8 | bits >> 8;
}

inline TileBits flood_within_tile(TileBits seeds, TileBits room) {
  if (room == kWholeTile) return room;
  while (const TileBits more = beside_within_tile(seeds) & room & ~seeds) seeds |= more;
  return seeds;
}

template <typename Visit>
void for_each_cell(Cell tile, TileBits bits, Visit&& visit) {
  for (; bits; bits &= bits - 1) {
    const int bit = __builtin_ctzll(bits);
    visit(Cell{tile.x * kTile + (bit & 7), tile.y * kTile + (bit >> 3)});
  }
}

// Tiles from `low` to `high`, both included.
struct TileBox {
  Cell low, high;

  int columns() const { return high.x - low.x + 1; }
  int rows() const { return high.y - low.y + 1; }
  bool contains(Cell tile) const {
    return tile.x >= low.x && tile.x <= high.x && tile.y >= low.y && tile.y <= high.y;
  }
  int index(Cell tile) const { return (tile.y - low.y) * columns() + tile.x - low.x; }
  TileBox within(const TileBox& other) const {
    return {{std::max(low.x, other.low.x), std::max(low.y, other.low.y)},
            {std::min(high.x, other.high.x), std::min(high.y, other.high.y)}};
  }
  template <typename Visit>
  void for_each(Visit&& visit) const {
    for (int y = low.y; y <= high.y; ++y)
      for (int x = low.x; x <= high.x; ++x) visit(Cell{x, y});
  }
};

inline TileBox tiles_around(Cell tile, int reach) {
  return {tile + Cell{-reach, -reach}, tile + Cell{reach, reach}};
}

class BitGrid {
 public:
  BitGrid() = default;
  explicit BitGrid(const TileBox& box)
      : box_(box), tiles_(static_cast<std::size_t>(box.columns()) * box.rows()) {}
  explicit BitGrid(const GridFrame& frame)
      : BitGrid(TileBox{{0, 0}, tile_of({frame.width - 1, frame.height - 1})}) {}

  const TileBox& box() const { return box_; }
  // Tiles and cells off the grid read as empty. Writes must be on it.
  TileBits tile(Cell tile) const { return box_.contains(tile) ? tiles_[box_.index(tile)] : 0; }
  TileBits& operator[](Cell tile) { return tiles_[box_.index(tile)]; }
  bool has(Cell cell) const { return tile(tile_of(cell)) & bit_of(cell); }
  void add(Cell cell) { (*this)[tile_of(cell)] |= bit_of(cell); }
  void remove(Cell cell) { (*this)[tile_of(cell)] &= ~bit_of(cell); }

  std::int64_t count() const;
  // The cells of `tile` that share a side with a member.
  TileBits beside(Cell tile) const;

  template <typename Visit>
  void for_each(Visit&& visit) const {
    box_.for_each([&](Cell at) { for_each_cell(at, tile(at), visit); });
  }

  // Spreads the members sideways through `allowed`, as far as they go.
  void flood(const BitGrid& allowed);
  // The same, but at most `steps` cells far.
  void spread(const BitGrid& allowed, int steps);

 private:
  std::vector<Cell> tiles_in_use() const;

  TileBox box_{{0, 0}, {-1, -1}};
  std::vector<TileBits> tiles_;
};

}  // namespace daslam
