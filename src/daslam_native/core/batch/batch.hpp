// Many rollouts, stepped across threads. They share nothing that changes, so the results do not
// depend on the number of threads.
#pragma once

#include <algorithm>

#include "batch/rollout.hpp"
#include "batch/worker_pool.hpp"

namespace daslam {

class Batch {
 public:
  Batch(const std::vector<std::shared_ptr<Rollout>>& rollouts, int threads)
      : rollouts_(rollouts.size()), pool_(threads) {
    for (int i = 0; i < size(); ++i) replace(i, rollouts[i]);
  }

  int size() const { return static_cast<int>(rollouts_.size()); }
  const std::vector<std::shared_ptr<Rollout>>& rollouts() const { return rollouts_; }

  void replace(int index, const std::shared_ptr<Rollout>& rollout) {
    require(rollout && std::find(rollouts_.begin(), rollouts_.end(), rollout) == rollouts_.end(),
            "a rollout can be in a batch only once");
    rollouts_.at(index) = rollout;
  }

  // Calls decide(index, rollout) for each robot.
  template <typename Decide>
  std::vector<Spent> step(Decide decide) {
    std::vector<Spent> spent(rollouts_.size());
    pool_.run(size(), [&](int i) { spent[i] = decide(i, *rollouts_[i]); });
    return spent;
  }

 private:
  std::vector<std::shared_ptr<Rollout>> rollouts_;
  WorkerPool pool_;
};

}  // namespace daslam
