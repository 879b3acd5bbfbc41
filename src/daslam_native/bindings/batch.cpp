#include "batch/batch.hpp"

#include "convert.hpp"

namespace daslam::bindings {
namespace {

// Several beliefs, read as arrays with one row each.
struct Beliefs {
  std::vector<std::shared_ptr<Belief>> each;

  const Lidar& lidar() const { return *each.front()->scan().lidar; }
};

// What one decision cost each robot of a batch.
struct BatchSpent {
  std::vector<Spent> each;
};

Beliefs gather(std::vector<std::shared_ptr<Belief>> each) {
  require(!each.empty(), "there must be at least one belief");
  for (const auto& belief : each)
    require(belief && belief->scan().ranges.size() == each.front()->scan().ranges.size(),
            "beliefs that are read together need the same lidar");
  return {std::move(each)};
}

template <typename Get>
auto per_belief(Get get) {
  return [get](const Beliefs& beliefs) {
    return column(beliefs.each, [&](const auto& belief) { return get(*belief); });
  };
}

// For each belief and each bearing from its heading, measure(grid, position, direction, range).
template <typename Measure>
auto along_bearings(Measure measure) {
  return [measure](const Beliefs& beliefs, const std::vector<double>& bearings, double range) {
    require(range > 0 && range <= 100, "the range must be 0 to 100 m");
    std::vector<Point> directions;
    for (const double bearing : bearings) {
      require(std::isfinite(bearing), "bearings must be finite");
      directions.emplace_back(std::cos(bearing), std::sin(bearing));
    }
    return rows<float>(beliefs.each.size(), {static_cast<py::ssize_t>(bearings.size())},
                       [&](std::size_t i, float* row) {
                         const GridView grid = beliefs.each[i]->grid();
                         const Pose pose = beliefs.each[i]->pose();
                         const Eigen::Matrix2d turn = pose.rotation();
                         for (const Point& direction : directions)
                           *row++ = measure(grid, pose.position(), turn * direction, range);
                       });
  };
}

void bind_beliefs(py::module_& module) {
  py::class_<Beliefs>(module, "Beliefs",
                      "A live view of several beliefs, as arrays with one row each.")
      .def(py::init(&gather), "beliefs"_a)
      .def("__len__", [](const Beliefs& beliefs) { return beliefs.each.size(); })
      .def(
          "__getitem__",
          [](const Beliefs& beliefs, std::size_t index) { return beliefs.each.at(index); },
          "index"_a)
      .def_property_readonly("lidar", [](const Beliefs& beliefs) { return beliefs.lidar(); })
      .def_property_readonly("ranges",
                             [](const Beliefs& beliefs) {
                               return rows<float>(beliefs.each.size(), {beliefs.lidar().beams},
                                                  [&](std::size_t i, float* row) {
                                                    const std::vector<float>& ranges =
                                                        beliefs.each[i]->scan().ranges;
                                                    std::copy(ranges.begin(), ranges.end(), row);
                                                  });
                             })
      .def_property_readonly("pose",
                             [](const Beliefs& beliefs) {
                               return pose_rows(beliefs.each,
                                                [](const auto& belief) { return belief->pose(); });
                             })
      .def_property_readonly("time", per_belief([](const Belief& belief) { return belief.time(); }))
      .def_property_readonly("d_optimality", per_belief([](const Belief& belief) {
                               return d_optimality(belief.covariance());
                             }))
      .def_property_readonly("pose_entropy", per_belief([](const Belief& belief) {
                               return pose_entropy(belief.covariance());
                             }))
      .def_property_readonly("known_area",
                             per_belief([](const Belief& belief) { return belief.known_area(); }))
      .def_property_readonly("map_information", per_belief([](const Belief& belief) {
                               return belief.histogram().information();
                             }))
      .def("distances_to_unknown", along_bearings(distance_to_unknown), "bearings"_a, "range"_a,
           "Metres over the map to the unknown along each bearing from the robot's heading. "
           "Infinite where an obstacle or `range` comes first.")
      .def("obstacle_nearness", along_bearings(obstacle_nearness), "bearings"_a, "range"_a,
           "Along each bearing, the first mapped obstacle's probability times exp(-metres).");
}

template <typename Get>
auto pose_per_sample(Get get) {
  return [get](const Rollout& rollout) {
    return pose_rows(rollout.samples(),
                     [&](const Rollout::Sample& sample) { return get(sample, rollout); });
  };
}

auto per_sample(double Rollout::Sample::* field) {
  return [field](const Rollout& rollout) {
    return column(rollout.samples(), [&](const Rollout::Sample& sample) { return sample.*field; });
  };
}

void bind_rollout(py::module_& module) {
  using Sample = Rollout::Sample;
  py::class_<Spent>(module, "Spent", "What one decision cost, and how it ended.")
      .def_readonly("metres", &Spent::metres)
      .def_readonly("seconds", &Spent::seconds)
      .def_readonly("collided", &Spent::collided)
      .def_readonly("status", &Spent::status);

  py::class_<Rollout, std::shared_ptr<Rollout>>(
      module, "Rollout",
      "A simulated robot and its belief. With `record`, it keeps a row per step.")
      .def(py::init([](const std::shared_ptr<Arena>& arena, const SensorModel& sensors,
                       const SlamConfig& slam, const Pose& start, std::uint64_t seed, bool record) {
             return without_gil([&] {
               return std::make_shared<Rollout>(arena, sensors, slam, start, seed, record);
             });
           }),
           "arena"_a.none(false), "sensors"_a, "slam"_a, "start"_a, "seed"_a, py::kw_only(),
           "record"_a = false)
      .def(
          "step_velocity",
          [](Rollout& rollout, double linear, double angular, bool shield) {
            return rollout.step_velocity({linear, angular}, shield);
          },
          "linear"_a, "angular"_a, py::kw_only(), "shield"_a = true, NoGil())
      .def("step_goal", &Rollout::step_goal, "goal"_a, py::kw_only(), "max_seconds"_a = 600.0,
           NoGil())
      .def_property_readonly("belief", &Rollout::belief)
      .def_property_readonly("simulator", &Rollout::simulator)
      .def_property_readonly("collisions", &Rollout::collisions)
      .def_property_readonly("shield_interventions", &Rollout::shield_interventions)
      .def_property_readonly("mean_d_optimality", &Rollout::mean_d_optimality)
      .def_property_readonly("times", per_sample(&Sample::time))
      .def_property_readonly("paths", per_sample(&Sample::path))
      .def_property_readonly("completenesses", per_sample(&Sample::completeness))
      .def_property_readonly("d_optimalities", per_sample(&Sample::d_optimality))
      .def_property_readonly(
          "commands",
          [](const Rollout& r) {
            return rows<double>(r.samples().size(), {2}, [&](std::size_t i, double* row) {
              row[0] = r.samples()[i].command.linear, row[1] = r.samples()[i].command.angular;
            });
          },
          "The velocity that led to each row, after the shield.")
      .def_property_readonly(
          "true_poses", pose_per_sample([](const Sample& s, const Rollout&) { return s.truth; }))
      .def_property_readonly("estimated_poses",
                             pose_per_sample([](const Sample& s, const Rollout& r) {
                               return r.belief()->slam().resolve(s.estimate);
                             }),
                             "As corrected by every loop closure so far.");
}

template <typename Get>
auto per_truth(Get get) {
  return [get](const Batch& batch) {
    return column(batch.rollouts(), [&](const auto& rollout) { return get(rollout->simulator()); });
  };
}

template <typename T>
auto per_spent(T Spent::* field) {
  return [field](const BatchSpent& spent) {
    return column(spent.each, [&](const Spent& one) { return one.*field; });
  };
}

BatchSpent step_velocities(Batch& batch, const Input<double>& velocities, bool shield) {
  require_rows(velocities, 2, "velocities must have the shape (robots, 2)");
  require(velocities.shape(0) == batch.size(), "there must be one velocity per robot");
  const double* data = velocities.data();
  require(shield || std::all_of(data, data + velocities.size(),
                                [](double v) { return std::isfinite(v); }),
          "a velocity must be finite");
  return {without_gil([&] {
    return batch.step([&](int i, Rollout& rollout) {
      return rollout.step_velocity({data[2 * i], data[2 * i + 1]}, shield);
    });
  })};
}

BatchSpent step_goals(Batch& batch, const std::vector<std::optional<Goal>>& goals,
                      double max_seconds) {
  require(goals.size() == batch.rollouts().size(), "there must be one goal, or None, per robot");
  return {batch.step([&](int i, Rollout& rollout) {
    return goals[i] ? rollout.step_goal(*goals[i], max_seconds) : Spent{};
  })};
}

}  // namespace

void bind_batch(py::module_& module) {
  bind_beliefs(module);
  bind_rollout(module);

  py::class_<BatchSpent>(module, "BatchSpent", "Spent, with one row per robot.")
      .def_property_readonly("metres", per_spent(&Spent::metres))
      .def_property_readonly("seconds", per_spent(&Spent::seconds))
      .def_property_readonly("collided", per_spent(&Spent::collided))
      .def_property_readonly("status", [](const BatchSpent& spent) {
        std::vector<GoalStatus> statuses;
        for (const Spent& one : spent.each) statuses.push_back(one.status);
        return statuses;
      });

  py::class_<Batch>(module, "Batch",
                    "Rollouts stepped across threads, whose number changes no result.")
      .def(py::init<std::vector<std::shared_ptr<Rollout>>, int>(), "rollouts"_a, "threads"_a)
      .def("__len__", &Batch::size)
      .def(
          "__getitem__",
          [](const Batch& batch, std::size_t index) { return batch.rollouts().at(index); },
          "index"_a)
      .def("__setitem__", &Batch::replace, "index"_a, "rollout"_a)
      .def("step_velocities", &step_velocities, "velocities"_a, py::kw_only(), "shield"_a = true)
      .def("step_goals", &step_goals, "goals"_a, py::kw_only(), "max_seconds"_a = 600.0, NoGil(),
           "A robot whose goal is None is left as it is.")
      .def_property_readonly("beliefs",
                             [](const Batch& batch) {
                               std::vector<std::shared_ptr<Belief>> each;
                               for (const auto& rollout : batch.rollouts())
                                 each.push_back(rollout->belief());
                               return gather(std::move(each));
                             })
      .def_property_readonly("true_poses",
                             [](const Batch& batch) {
                               return pose_rows(batch.rollouts(), [](const auto& rollout) {
                                 return rollout->simulator().pose();
                               });
                             })
      .def_property_readonly("swept_area", per_truth([](const Simulator& truth) {
                               return truth.coverage().swept_area();
                             }))
      .def_property_readonly("completeness", per_truth([](const Simulator& truth) {
                               return truth.coverage().completeness();
                             }));
}

}  // namespace daslam::bindings
