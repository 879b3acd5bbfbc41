// Threads that take numbered jobs from a queue. The caller's thread is one of them.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace daslam {

class WorkerPool {
 public:
  explicit WorkerPool(int threads);
  ~WorkerPool();
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;

  // Runs job(0) to job(count - 1). If any throw, rethrows the lowest-numbered one's exception.
  void run(int count, const std::function<void(int)>& job);

 private:
  void serve();
  void take_jobs();

  std::vector<std::thread> workers_;
  std::mutex caller_mutex_, mutex_;
  std::condition_variable wake_, done_;
  const std::function<void(int)>* job_ = nullptr;  // null between runs
  int count_ = 0, busy_ = 0, failed_job_ = 0;
  unsigned round_ = 0;
  std::atomic<int> next_{0};
  std::exception_ptr failure_;
  bool is_closing_ = false;
};

}  // namespace daslam
