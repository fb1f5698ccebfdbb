// One way out of the machine: a bounded queue, and the thread that empties it. Each has its own, so one that
// hangs holds up no other. Any thread may call it.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "core/outlets/reports.h"

namespace voxwatch {

class Outlet;

// Takes a sentence for the user, on any thread.
using Tell = std::function<void(const std::string&)>;

struct OutletPlan {
  std::string name;  // "webhook https://example.org"; it holds no secret
  bool takes_steps = false;
  bool critical_only = false;  // and what becomes of those alerts
  bool local = false;          // it writes a file, for which an offline run waits
  // Returns once the outlet is closing and empty, and soon after the token asks it to.
  std::function<void(Outlet&, const std::stop_token&)> work;
};

// Each report that was offered ends up in one of the counts.
struct OutletStatus {
  std::string name;
  std::int64_t sent = 0;
  std::int64_t held_back = 0;  // by the rate limit
  std::int64_t failed = 0;
  std::int64_t dropped = 0;  // from a full queue, or left in it at the end
  std::string trouble;       // empty while it works
};

class Outlet {
 public:
  using Seconds = std::chrono::duration<double>;

  Outlet(OutletPlan plan, Tell tell);

  const OutletPlan& plan() const { return plan_; }
  OutletStatus status() const;

  void start();
  // A full queue drops its oldest report of that kind. With `patience` it first waits for room, until that
  // token asks it to stop.
  void offer(Report report, const std::stop_token& patience = {});
  // The work goes on with what is queued.
  void close();
  // True once the work has returned.
  bool wait(Seconds timeout);
  // Breaks the work off, and waits for its thread.
  void abandon();

  // The rest is for the work.
  // Nothing after the time-out, or when it is closing and empty.
  std::optional<Report> next(Seconds timeout);
  void put_back(Report report);
  bool closing() const;
  bool finished() const;  // closing, and empty
  // Closing cuts it short.
  void pause(Seconds length);
  void count(std::int64_t OutletStatus::* what, std::int64_t reports = 1);
  // The user is told when trouble begins and ends.
  void set_trouble(const std::string& trouble);

 private:
  bool wants(const Report& report);
  std::size_t& queued_like(const Report& report) { return report.step ? steps_ : alerts_; }

  OutletPlan plan_;
  Tell tell_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Report> queue_;
  std::size_t steps_ = 0, alerts_ = 0;
  std::set<std::uint64_t> once_critical_;  // of the open alerts
  OutletStatus status_;
  bool closing_ = false, working_ = false;
  std::jthread thread_;
};

}  // namespace voxwatch
