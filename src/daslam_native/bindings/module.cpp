#include "convert.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace daslam::bindings;
  module.doc() = "The C++ core of daslam. Import its names from daslam_native.";
  bind_grid(module);
  bind_slam(module);
  bind_history(module);
  bind_robot(module);
  bind_sim(module);
  bind_batch(module);
  bind_explore(module);
}
