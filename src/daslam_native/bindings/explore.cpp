#include "convert.hpp"
#include "explore/surveyor.hpp"

namespace daslam::bindings {
namespace {

#define DASLAM_NAME(name) #name,
const std::vector<std::string> kCandidateNames{DASLAM_CANDIDATE_FEATURES(DASLAM_NAME)};
const std::vector<std::string> kSituationNames{DASLAM_SITUATION_FEATURES(DASLAM_NAME)};
#undef DASLAM_NAME

Output<float> copied(const void* floats, std::vector<py::ssize_t> shape) {
  return Output<float>(std::move(shape), static_cast<const float*>(floats));
}

}  // namespace

void bind_explore(py::module_& module) {
  constexpr int kRows = Candidates::kRows;
  module.attr("COMPLETE") = kComplete;
  module.attr("CANDIDATE_ROWS") = kRows;
  module.attr("CANDIDATE_FEATURES") = py::tuple(py::cast(kCandidateNames));
  module.attr("SITUATION_FEATURES") = py::tuple(py::cast(kSituationNames));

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
}

}  // namespace daslam::bindings
