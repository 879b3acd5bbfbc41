#include "batch/worker_pool.hpp"

#include <utility>

#include "common/require.hpp"

namespace daslam {

WorkerPool::WorkerPool(int threads) {
  require(threads >= 1 && threads <= 1024, "a batch has 1 to 1,024 threads");
  for (int i = 1; i < threads; ++i) workers_.emplace_back([this] { serve(); });
}

WorkerPool::~WorkerPool() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  wake_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void WorkerPool::run(int count, const std::function<void(int)>& job) {
  const std::lock_guard one_caller(caller_mutex_);
  std::unique_lock lock(mutex_);
  job_ = &job, count_ = count, next_ = 0, ++round_;
  lock.unlock();
  wake_.notify_all();
  take_jobs();
  // Only for workers that joined in: one that wakes late finds no job, and is not waited for.
  lock.lock();
  done_.wait(lock, [this] { return busy_ == 0; });
  job_ = nullptr;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void WorkerPool::serve() {
  std::unique_lock lock(mutex_);
  for (unsigned served = 0;;) {
    wake_.wait(lock, [&] { return is_closing_ || (job_ && round_ != served); });
    if (is_closing_) return;
    served = round_, ++busy_;
    lock.unlock();
    take_jobs();
    lock.lock();
    if (--busy_ == 0) done_.notify_one();
  }
}

void WorkerPool::take_jobs() {
  for (int index; (index = next_++) < count_;) {
    try {
      (*job_)(index);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_ || index < failed_job_)
        failure_ = std::current_exception(), failed_job_ = index;
    }
  }
}

}  // namespace daslam
