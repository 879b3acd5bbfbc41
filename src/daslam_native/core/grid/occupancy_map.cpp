#include "grid/occupancy_map.hpp"

#include <utility>

#include "common/vectorize.hpp"
#include "grid/scan_fan.hpp"

namespace daslam {
namespace {

// A hit outweighs three misses: a table leg fills only part of its cell, and must stay on the map.
constexpr int kMissesPerHit = 3;
// Occupancy by log-odds in units of one miss, ln(1/3), from -5 to 5; and then without evidence.
constexpr std::int8_t kValueByGrade[] = {0, 1, 4, 10, 25, 50, 75, 90, 96, 99, 100, kUnknown};
constexpr double kBridgedGap = 0.15;  // m; hits of neighbouring beams this close are one surface

inline int grade_of(int hits, int misses) {
  return hits | misses ? std::min(std::max(kMissesPerHit * hits - misses, -5), 5) + 5 : 11;
}

// Adds `sign` to a tile's counts, and returns the cells whose grade that changes.
DASLAM_VECTORIZED TileBits count_in(std::uint16_t* __restrict hit_counts,
                                    std::uint16_t* __restrict miss_counts, TileBits hits,
                                    TileBits misses, int sign) {
  TileBytes is_hit = to_bytes(hits), is_miss = to_bytes(misses), moved;
  for (int i = 0; i < kTile * kTile; ++i) {
    const int hit = hit_counts[i], miss = miss_counts[i];
    const int new_hit = std::min(std::max(hit + sign * is_hit[i], 0), 0xffff);
    const int new_miss = std::min(std::max(miss + sign * is_miss[i], 0), 0xffff);
    moved[i] = grade_of(hit, miss) != grade_of(new_hit, new_miss);
    hit_counts[i] = static_cast<std::uint16_t>(new_hit);
    miss_counts[i] = static_cast<std::uint16_t>(new_miss);
  }
  return to_bits(moved);
}

BitGrid hit_cells(const Scan& scan, const Pose& sensor, double resolution, const TileBox& box) {
  BitGrid hits(box);
  const auto mark = [&](const Point& at) {
    hits.add({static_cast<int>(std::floor(at.x())), static_cast<int>(std::floor(at.y()))});
  };
  const Eigen::Matrix2d to_cells = sensor.rotation() / resolution;
  Point previous = Point::Zero();
  for (int beam = 0; beam < scan.lidar->beams; ++beam) {
    if (!scan.is_hit(beam)) continue;
    // Half a cell deep, so that the marked cell is on average the one just inside the surface.
    const float depth = scan.ranges[beam] + static_cast<float>(resolution / 2);
    const Point at = sensor.position() + to_cells * scan.point_at(beam, depth);
    mark(at);
    const double gap_squared = (at - previous).squaredNorm();
    if (beam > 0 && scan.is_hit(beam - 1) && gap_squared > 1 &&
        gap_squared < square(kBridgedGap / resolution)) {
      const int parts = static_cast<int>(std::sqrt(gap_squared)) + 1;
      for (int part = 1; part < parts; ++part) mark(previous + (at - previous) * part / parts);
    }
    previous = at;
  }
  return hits;
}

}  // namespace

OccupancyMap::OccupancyMap(double resolution)
    : cells_(std::make_shared<std::vector<std::int8_t>>()) {
  frame_.resolution = resolution;
  frame_.validate();
}

std::vector<Cell> OccupancyMap::take_changed_tiles() {
  for (const Cell tile : changed_) is_changed_[box_.index(tile + box_.low)] = false;
  return std::exchange(changed_, {});
}

void OccupancyMap::apply(const Scan& scan, const Pose& robot, int sign) {
  Pose sensor = robot * scan.lidar->mount;
  sensor.x /= frame_.resolution, sensor.y /= frame_.resolution;
  const ScanFan fan(scan, sensor, frame_.resolution, 0);
  grow_to_hold(fan.box());
  const BitGrid hits = hit_cells(scan, sensor, frame_.resolution, fan.box());
  fan.box().for_each([&](Cell tile) {
    const TileBits hit = hits.tile(tile), clear = fan.clear_cells(tile);
    if (hit | clear) add_to_tile(tile, hit, clear & ~hit, sign);
  });
}

void OccupancyMap::add_to_tile(Cell tile, TileBits hits, TileBits misses, int sign) {
  const int index = box_.index(tile), width = frame_.width;
  const Cell in_view{tile.x - box_.low.x, tile.y - box_.low.y};
  Evidence& evidence = evidence_[index];
  std::int8_t* cells = cells_->data() + frame_.index({in_view.x * kTile, in_view.y * kTile});
  bool changed = false;
  const TileBits moved = count_in(evidence.hits, evidence.misses, hits, misses, sign);
  for_each_cell({0, 0}, moved, [&](Cell cell) {
    const int i = cell.y * kTile + cell.x;
    const int grade = grade_of(evidence.hits[i], evidence.misses[i]);
    const std::int8_t value = kValueByGrade[grade];
    std::int8_t& stored = cells[cell.y * width + cell.x];
    changed |= is_free(value) != is_free(stored) || is_occupied(value) != is_occupied(stored);
    histogram_.add(stored, -1);
    histogram_.add(stored = value, 1);
  });
  if (changed && !is_changed_[index]) {
    is_changed_[index] = true;
    changed_.push_back(in_view);
  }
}

void OccupancyMap::grow_to_hold(const TileBox& needed) {
  if (box_.contains(needed.low) && box_.contains(needed.high)) return;
  // By a share of the present size, so that copying costs a constant per cell mapped.
  const Cell spare{4 + box_.columns() / 4, 4 + box_.rows() / 4};
  const bool first = evidence_.empty();
  TileBox box = box_;
  if (first || needed.low.x < box.low.x) box.low.x = needed.low.x - spare.x;
  if (first || needed.low.y < box.low.y) box.low.y = needed.low.y - spare.y;
  if (first || needed.high.x > box.high.x) box.high.x = needed.high.x + spare.x;
  if (first || needed.high.y > box.high.y) box.high.y = needed.high.y + spare.y;
  require(1.0 * box.columns() * box.rows() * kTile * kTile <= kMaxCells,
          "the map would pass 2^28 cells");

  const GridFrame frame{box.columns() * kTile, box.rows() * kTile, frame_.resolution,
                        Point(box.low.x, box.low.y) * kTile * frame_.resolution};
  std::vector<Evidence> evidence(frame.size() / (kTile * kTile));
  auto cells = std::make_shared<std::vector<std::int8_t>>(frame.size(), kUnknown);
  box_.for_each([&](Cell tile) { evidence[box.index(tile)] = evidence_[box_.index(tile)]; });
  const Cell shift{(box_.low.x - box.low.x) * kTile, (box_.low.y - box.low.y) * kTile};
  for (int y = 0; y < frame_.height; ++y)
    std::copy_n(&(*cells_)[frame_.index({0, y})], frame_.width,
                &(*cells)[frame.index(shift + Cell{0, y})]);

  histogram_.add(kUnknown, static_cast<std::int64_t>(frame.size() - frame_.size()));
  is_changed_.assign(frame.size() / (kTile * kTile), false);
  changed_.clear();
  box_ = box, frame_ = frame, evidence_ = std::move(evidence), cells_ = std::move(cells);
}

}  // namespace daslam
