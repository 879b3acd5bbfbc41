#include "grid/occupancy_map.hpp"

#include <utility>

#include "grid/scan_fan.hpp"

namespace daslam {
namespace {

// A hit outweighs three misses: a table leg fills only part of its cell, and must stay on the map.
constexpr int kMissesPerHit = 3;
// Occupancy by log-odds in units of one miss, ln(1/3), from -5 to 5.
constexpr std::int8_t kValueByLogOdds[] = {0, 1, 4, 10, 25, 50, 75, 90, 96, 99, 100};
constexpr double kBridgedGap = 0.15;  // m; hits of neighbouring beams this close are one surface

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
  Evidence* evidence = &evidence_[static_cast<std::size_t>(index) * kTile * kTile];
  std::int8_t* cells = cells_->data() + frame_.index({in_view.x * kTile, in_view.y * kTile});
  bool changed = false;
  for_each_cell({0, 0}, hits | misses, [&](Cell cell) {
    Evidence& seen = evidence[cell.y * kTile + cell.x];
    std::uint16_t& count = hits & bit_of(cell) ? seen.hits : seen.misses;
    count = static_cast<std::uint16_t>(std::clamp(count + sign, 0, 0xffff));
    const int log_odds = std::clamp(kMissesPerHit * seen.hits - seen.misses, -5, 5);
    const std::int8_t value = seen.hits || seen.misses ? kValueByLogOdds[log_odds + 5] : kUnknown;
    std::int8_t& stored = cells[cell.y * width + cell.x];
    if (value == stored) return;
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
  std::vector<Evidence> evidence(frame.size());
  auto cells = std::make_shared<std::vector<std::int8_t>>(frame.size(), kUnknown);
  box_.for_each([&](Cell tile) {
    constexpr std::size_t kCells = kTile * kTile;
    std::copy_n(&evidence_[box_.index(tile) * kCells], kCells, &evidence[box.index(tile) * kCells]);
  });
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
