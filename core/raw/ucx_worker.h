// Owners of UCX's context and workers, and a way to sleep until one has work. Constructors throw
// std::runtime_error.
#pragma once

#include <chrono>
#include <memory>

#include "core/raw/route.h"
#include "core/raw/ucx_library.h"

namespace voxwatch::raw {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

// Wakes one thread, or keeps it from falling asleep. Any thread may ring.
class Bell {
 public:
  Bell();
  ~Bell();
  Bell(const Bell&) = delete;
  Bell& operator=(const Bell&) = delete;

  void ring() const;
  // Also returns when that file can be read.
  void wait(milliseconds most, int file = -1) const;

 private:
  int file_;
};

// Workers on several threads may share one.
class Context {
 public:
  explicit Context(const UcxOptions& options);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  ucp_context_h get() const { return context_; }

 private:
  ucp_context_h context_ = nullptr;
};

// One thread at a time. UCX's callbacks run inside progress().
class Worker {
 public:
  explicit Worker(std::shared_ptr<Context> context);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ucp_worker_h get() const { return worker_; }
  // False where there was nothing to do.
  bool progress() const;
  // Only after a progress() that had nothing to do.
  void sleep(milliseconds most, const Bell& bell) const;

 private:
  std::shared_ptr<Context> context_;
  ucp_worker_h worker_ = nullptr;
  int events_ = -1;  // the worker's own
};

}  // namespace voxwatch::raw
