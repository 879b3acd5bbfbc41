#include "batch/rollout.hpp"
#include "convert.hpp"
#include "explore/coarse_map.hpp"
#include "explore/surveyor.hpp"
#include "teacher/teacher.hpp"

namespace daslam::bindings {
namespace {

#define DASLAM_NAME(name) #name,
const std::vector<std::string> kCandidateNames{DASLAM_CANDIDATE_FEATURES(DASLAM_NAME)};
const std::vector<std::string> kSituationNames{DASLAM_SITUATION_FEATURES(DASLAM_NAME)};
#undef DASLAM_NAME

Output<float> copied(const void* floats, std::vector<py::ssize_t> shape) {
  return Output<float>(std::move(shape), static_cast<const float*>(floats));
}

Output<double> regrets(const Teacher& teacher, const Rollout& rollout, const Candidates& found) {
  const Pose to_world = rollout.simulator().pose() * rollout.belief()->pose().inverse();
  const double now = teacher.length_from(rollout.simulator().pose().position());
  return column(found.legs, [&](const Candidates::Leg& leg) {
    return leg.length > 0 ? 1 + (teacher.length_from(to_world * leg.end) - now) / leg.length : 0;
  });
}

void bind_teacher(py::module_& module) {
  py::class_<Atlas, std::shared_ptr<Atlas>>(module, "Atlas", "What a Teacher knows of an arena.")
      .def(py::init([](const std::shared_ptr<Arena>& arena, const Pair& start) {
             require_sane({start.first, start.second, 0});
             return without_gil([&] { return std::make_shared<Atlas>(arena, to_point(start)); });
           }),
           "arena"_a.none(false), "start"_a);

  py::class_<Teacher>(module, "Teacher", "A planner that knows the floor plan, for training.")
      .def(py::init<std::shared_ptr<Atlas>, std::uint64_t>(), "atlas"_a.none(false), "seed"_a)
      .def(
          "follow",
          [](Teacher& teacher, const Rollout& rollout, double share_left) {
            teacher.follow(rollout.simulator().coverage(), rollout.simulator().pose().position(),
                           share_left);
            return teacher.work_left();
          },
          "rollout"_a, "share_left"_a, NoGil(),
          "Plans anew. Returns the metres left to drive, with a price on what they leave unseen.")
      .def("regrets", &regrets, "rollout"_a, "candidates"_a,
           "For each candidate, the metres that its first leg wastes per metre: 0 to about 2.");
}

void bind_coarse_map(py::module_& module) {
  module.def(
      "coarse_map",
      [](Belief& belief, const Pair& origin, double resolution, int rows, int columns, int stride) {
        const CoarseMap map = without_gil([&] {
          return coarse_map(belief, {columns, rows, resolution, to_point(origin)}, stride);
        });
        const auto plane = [&](const std::vector<float>& values) {
          return copied(values.data(), {rows, columns});
        };
        return std::tuple(plane(map.free), plane(map.occupied), plane(map.frontier),
                          point_rows(map.goals));
      },
      "belief"_a, "origin"_a, "resolution"_a, "rows"_a, "columns"_a, "stride"_a,
      "The free, occupied and frontier planes, and for each square of `stride` cells the reachable "
      "place nearest to its middle, or NaN.");
  module.def(
      "known_box",
      [](Belief& belief) {
        const auto box = without_gil([&] { return known_box(belief); });
        return point_rows({box.min(), box.max()});
      },
      "belief"_a, "The lowest and the highest corner of the known map.");
}

}  // namespace

void bind_explore(py::module_& module) {
  constexpr int kRows = Candidates::kRows;
  module.attr("COMPLETE") = kComplete;
  module.attr("CANDIDATE_ROWS") = kRows;
  module.attr("CANDIDATE_FEATURES") = kCandidateNames;
  module.attr("SITUATION_FEATURES") = kSituationNames;

  py::class_<Candidates>(module, "Candidates",
                         "What an explorer may do next. Row 0 is stopping, and a row that is not "
                         "on offer holds zeros.")
      .def_property_readonly(
          "features",
          [](const Candidates& found) {
            return copied(found.rows.data(), {kRows, sizeof(CandidateFeatures) / sizeof(float)});
          },
          "The columns are CANDIDATE_FEATURES.")
      .def_property_readonly(
          "situation",
          [](const Candidates& found) {
            return copied(&found.situation, {sizeof(Situation) / sizeof(float)});
          },
          "SITUATION_FEATURES.")
      .def_property_readonly(
          "between",
          [](const Candidates& found) { return copied(found.between.data(), {kRows, kRows}); },
          "Metres by path. Row 0 is the robot.")
      .def_property_readonly("places", [](const Candidates& found) {
        return Output<double>({kRows, 2}, found.places.data());
      });

  py::class_<Surveyor>(module, "Surveyor",
                       "Offers candidates over one run, and turns the choice into a goal.")
      .def(py::init<bool>(), py::kw_only(), "offers_loops"_a = true)
      .def("survey", &Surveyor::survey, "belief"_a, "last_goal"_a, NoGil(),
           py::return_value_policy::copy)
      .def("try_again", &Surveyor::try_again, "Offers again the places that were given up.")
      .def("choose", &Surveyor::choose, "row"_a, "None for stopping.");
  bind_teacher(module);
  bind_coarse_map(module);
}

}  // namespace daslam::bindings
