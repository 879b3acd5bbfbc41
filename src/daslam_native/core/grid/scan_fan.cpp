#include "grid/scan_fan.hpp"

#include "common/vectorize.hpp"

namespace daslam {
namespace {

constexpr float kTileRadius = 4.96f;  // cells, from a tile's centre to its farthest cell's

// Writes each beam's clear range in cells, and returns the tiles that hold them all.
DASLAM_VECTORIZED TileBox measure_beams(const Scan& scan, const Pose& sensor, float cells_per_metre,
                                        float* __restrict reach) {
  const Lidar& lidar = *scan.lidar;
  const float c = static_cast<float>(std::cos(sensor.yaw));
  const float s = static_cast<float>(std::sin(sensor.yaw));
  const float *ranges = scan.ranges.data(), *cos = lidar.cos.data(), *sin = lidar.sin.data();
  const float least = lidar.range_min, most = lidar.range_max;
  int left = 0, right = 0, down = 0, up = 0;
  for (int i = 0, beams = lidar.beams; i < beams; ++i) {
    const float range = ranges[i];
    reach[i] = (range >= least ? (range < most ? range : most) : 0.0f) * cells_per_metre;
    const int x = static_cast<int>(reach[i] * (c * cos[i] - s * sin[i]));
    const int y = static_cast<int>(reach[i] * (s * cos[i] + c * sin[i]));
    left = std::min(left, x), right = std::max(right, x);
    down = std::min(down, y), up = std::max(up, y);
  }
  const Cell at{static_cast<int>(std::floor(sensor.x)), static_cast<int>(std::floor(sensor.y))};
  return {tile_of(at + Cell{left - 3, down - 3}), tile_of(at + Cell{right + 3, up + 3})};
}

// (x, y) is the centre of the tile's first cell, seen from the sensor.
DASLAM_VECTORIZED TileBits test_cells(float x, float y, float first_beam_turns,
                                      float beams_per_turn, float half_width_in_beams,
                                      const float* __restrict reach) {
  constexpr int kCells = kTile * kTile;
  float distance[kCells], fraction[kCells], before[kCells], after[kCells];
  int beam[kCells];
  for (int i = 0; i < kCells; ++i) {
    const float dx = x + static_cast<float>(i & 7), dy = y + static_cast<float>(i >> 3);
    const float position = bearing_in_turns(dx, dy, first_beam_turns) * beams_per_turn;
    distance[i] = std::sqrt(dx * dx + dy * dy);
    beam[i] = static_cast<int>(position);
    fraction[i] = position - static_cast<float>(beam[i]);
  }
  for (int i = 0; i < kCells; ++i) before[i] = reach[beam[i]], after[i] = reach[beam[i] + 1];
  TileBytes clear;
  for (int i = 0; i < kCells; ++i) {
    const float f = fraction[i], a = before[i], b = after[i];
    const bool on_beam = std::min(f, 1 - f) * distance[i] < half_width_in_beams;
    const float nearest = f < 0.5f ? a : b, shorter = a < b ? a : b;
    clear[i] = distance[i] < (on_beam ? nearest : shorter);
  }
  return to_bits(clear);
}

}  // namespace

ScanFan::ScanFan(const Scan& scan, const Pose& sensor, double resolution, float beam_half_width)
    : sensor_(sensor.position()),
      first_beam_turns_(in_turns(sensor.yaw + scan.lidar->angle_min)),
      beams_per_turn_(static_cast<float>(2 * kPi / scan.lidar->angle_increment)),
      half_width_in_beams_(beam_half_width / static_cast<float>(scan.lidar->angle_increment)) {
  const int beams = scan.lidar->beams;
  const int blocks = static_cast<int>(beams_per_turn_) / kBlock + 1;
  reach_.resize(std::max(blocks * kBlock + 1, beams));
  box_ = measure_beams(scan, sensor, static_cast<float>(1 / resolution), reach_.data());
  if (scan.lidar->sees_all_round()) std::fill(reach_.begin() + beams, reach_.end(), reach_[0]);
  block_least_.resize(blocks);
  block_most_.resize(blocks);
  for (int block = 0; block < blocks; ++block) {
    const float* first = &reach_[block * kBlock];
    float least = first[0], most = first[0];
    for (int i = 1; i <= kBlock; ++i)
      least = std::min(least, first[i]), most = std::max(most, first[i]);
    block_least_[block] = least, block_most_[block] = most;
  }
}

TileBits ScanFan::clear_cells(Cell tile) const {
  const float x = static_cast<float>(tile.x * double{kTile} + 4 - sensor_.x());
  const float y = static_cast<float>(tile.y * double{kTile} + 4 - sensor_.y());
  const float distance = std::sqrt(x * x + y * y);
  if (distance > 2 * kTileRadius) {
    // Most tiles lie wholly inside or outside the fan. Within 30 degrees, asin(t) < 1.05 t.
    const float half_turns = 1.05f * kTileRadius / distance * static_cast<float>(0.5 / kPi);
    const float middle = bearing_in_turns(x, y, first_beam_turns_);
    const auto block_at = [&](float turns) {
      turns += turns < 0 ? 1.0f : turns > 1 ? -1.0f : 0.0f;
      return static_cast<int>(turns * beams_per_turn_) / kBlock;
    };
    const int blocks = static_cast<int>(block_most_.size()), last = block_at(middle + half_turns);
    float least = block_least_[last], most = block_most_[last];
    for (int block = block_at(middle - half_turns); block != last;) {
      least = std::min(least, block_least_[block]), most = std::max(most, block_most_[block]);
      if (++block == blocks) block = 0;
    }
    if (distance - kTileRadius >= most) return 0;
    if (distance + kTileRadius < least) return kWholeTile;
  }
  return test_cells(x - 3.5f, y - 3.5f, first_beam_turns_, beams_per_turn_, half_width_in_beams_,
                    reach_.data());
}

}  // namespace daslam
