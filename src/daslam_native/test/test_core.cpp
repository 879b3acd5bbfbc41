// The parts of the core that Python cannot reach, each against a plain reference.
#include <gtest/gtest.h>

#include "batch/batch.hpp"
#include "common/vectorize.hpp"
#include "grid/occupancy_map.hpp"
#include "grid/terrain.hpp"
#include "sim/random.hpp"

namespace daslam {
namespace {

Scan random_scan(Random& random) {
  Scan scan{std::make_shared<Lidar>(360, 0, kPi / 180, 0.12, 3.5, Pose{}), {}};
  for (int run = 0; run < 18; ++run)
    scan.ranges.insert(scan.ranges.end(), 20, static_cast<float>(4 * random.uniform()));
  return scan;
}

Pose random_pose(Random& random) {
  return {3 * random.gaussian(), 3 * random.gaussian(), 3 * random.gaussian()};
}

TEST(Bearing, AgreesWithAtan2) {
  for (double angle = 0.001; angle < 2 * kPi; angle += 0.01)
    EXPECT_NEAR(2 * kPi * bearing_in_turns(std::cos(angle), std::sin(angle), 0), angle, 3e-5);
}

TEST(BitGrid, FloodsLikeACellByCellSearch) {
  Random random(1);
  const GridFrame frame{40, 24};
  for (int trial = 0; trial < 20; ++trial) {
    BitGrid allowed(frame), flooded(frame), expected(frame);
    for (int y = 0; y < frame.height; ++y)
      for (int x = 0; x < frame.width; ++x)
        if (random.uniform() < 0.62) allowed.add({x, y});
    std::vector<Cell> queue{{20, 12}};
    flooded.add(queue[0]), expected.add(queue[0]);
    for (std::size_t next = 0; next < queue.size(); ++next)
      for (const Cell side : kSides)
        if (const Cell cell = queue[next] + side; allowed.has(cell) && !expected.has(cell))
          expected.add(cell), queue.push_back(cell);
    flooded.flood(allowed);
    expected.box().for_each([&](Cell tile) { EXPECT_EQ(flooded.tile(tile), expected.tile(tile)); });
  }
}

TEST(OccupancyMap, ErasingUndoesDrawingEvenAfterGrowth) {
  Random random(2);
  OccupancyMap map(0.05);
  std::vector<std::pair<Scan, Pose>> drawn;
  for (int i = 0; i < 20; ++i) {
    const auto& [scan, pose] = drawn.emplace_back(random_scan(random), random_pose(random));
    map.draw(scan, pose);
  }
  EXPECT_GT(map.histogram().known(), 10000);
  EXPECT_EQ(map.histogram().known(), CellHistogram(map.view()).known());
  for (const auto& [scan, pose] : drawn) map.erase(scan, pose);
  EXPECT_EQ(CellHistogram(map.view()).known(), 0);
}

TEST(Terrain, UpdatingByTilesEqualsReadingItAll) {
  Random random(3);
  OccupancyMap map(0.05);
  Terrain updated(0.15), whole(0.15);
  for (int i = 0; i < 30; ++i) {
    map.draw(random_scan(random), random_pose(random));
    updated.read(map.view(), map.take_changed_tiles());
    updated.refresh();
  }
  whole.read(map.view());
  whole.refresh();
  EXPECT_GT(whole.passable().count(), 1000);
  whole.passable().box().for_each(
      [&](Cell tile) { EXPECT_EQ(updated.passable().tile(tile), whole.passable().tile(tile)); });
}

TEST(WorkerPool, RunsEachJobOnceAndReportsTheFirstFailure) {
  WorkerPool pool(4);
  std::vector<int> runs(100);
  for (int round = 0; round < 200; ++round) pool.run(100, [&](int i) { ++runs[i]; });
  EXPECT_EQ(runs, std::vector<int>(100, 200));
  try {
    pool.run(100, [](int i) {
      if (i >= 40) throw std::runtime_error(std::to_string(i));
    });
    FAIL();
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "40");
  }
}

TEST(Batch, GivesTheSameResultsOnFourThreadsAsOnOne) {
  const std::vector<std::int8_t> cells(80 * 60, 0);
  const auto arena = std::make_shared<Arena>(
      std::make_shared<World>(GridView{{80, 60}, cells.data()}),
      RobotModel{0.12, 0.08, 0.21, 2.6, 1, 6},
      std::make_shared<Lidar>(360, 0, kPi / 180, 0.12, 3.5, Pose{}), Point(1, 1));
  const auto ends = [&](int threads) {
    std::vector<std::shared_ptr<Rollout>> rollouts;
    for (int seed = 0; seed < 6; ++seed)
      rollouts.push_back(std::make_shared<Rollout>(
          arena, SensorModel{5, 0.01, 0.01, 0.003, 0.003, 0.005, 0.004, 0.004, 0, 0, 0, 0, 0},
          SlamConfig{}, Pose{1, 1, 0}, seed, false));
    Batch batch(rollouts, threads);
    for (int step = 0; step < 10; ++step)
      batch.step([](int, Rollout& rollout) { return rollout.step_velocity({0.2, 0.2}, true); });
    batch.step([](int i, Rollout& rollout) { return rollout.step_goal({{1.8, 1 + 0.1 * i}}, 10); });
    std::vector<double> places;
    for (const auto& rollout : rollouts) places.push_back(rollout->belief()->pose().x);
    return places;
  };
  const std::vector<double> alone = ends(1);
  EXPECT_NEAR(alone.front(), 1.8, 0.15);  // where the navigator stops
  EXPECT_EQ(ends(4), alone);
}

}  // namespace
}  // namespace daslam
