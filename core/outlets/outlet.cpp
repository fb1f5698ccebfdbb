#include "core/outlets/outlet.h"

#include <algorithm>
#include <csignal>
#include <utility>

#include "core/files/words.h"

namespace voxwatch {
namespace {

constexpr std::size_t kMostSteps = 300;
constexpr std::size_t kMostAlerts = 1000;

// A reader that has gone must fail a write, and not end the program.
void block_broken_pipe_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

Outlet::Outlet(OutletPlan plan, Tell tell) : plan_(std::move(plan)), tell_(std::move(tell)) {
  status_.name = plan_.name;
}

OutletStatus Outlet::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void Outlet::start() {
  const std::scoped_lock lock(mutex_);
  working_ = true;
  thread_ = std::jthread([this](const std::stop_token& stop) {
    block_broken_pipe_signal();
    try {
      const std::stop_callback wake(stop, [this] { close(); });
      plan_.work(*this, stop);
    } catch (const std::exception& error) {
      set_trouble(std::string(error.what()) + "; it has given up");
    }
    const std::scoped_lock guard(mutex_);
    working_ = false;
    changed_.notify_all();
  });
}

void Outlet::offer(Report report, const std::stop_token& patience) {
  std::unique_lock lock(mutex_);
  if (!wants(report)) return;
  const bool is_step = report.step != nullptr;
  std::size_t& queued = queued_like(report);
  const auto has_room = [&] { return queued < (is_step ? kMostSteps : kMostAlerts); };
  if (patience.stop_possible()) changed_.wait(lock, patience, [&] { return has_room() || !working_; });
  // Trouble has been told of already.
  const bool news = !has_room() && status_.dropped == 0 && status_.trouble.empty();
  if (!has_room()) {
    queue_.erase(std::ranges::find(queue_, is_step, [](const Report& one) { return one.step != nullptr; }));
    --queued;
    ++status_.dropped;
  }
  queue_.push_back(std::move(report));
  ++queued;
  changed_.notify_all();
  lock.unlock();
  if (news) tell_(plan_.name + ": it does not keep up, so the oldest of what waits is dropped");
}

bool Outlet::wants(const Report& report) {
  if (report.step) return plan_.takes_steps;
  if (!plan_.critical_only) return true;
  const Alert& alert = report.alert->alert;
  if (!alert.open) return once_critical_.erase(alert.id) > 0;
  if (alert.level == AlertLevel::kCritical) once_critical_.insert(alert.id);
  return once_critical_.contains(alert.id);
}

void Outlet::close() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

bool Outlet::wait(Seconds timeout) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, timeout, [&] { return !working_; });
}

void Outlet::abandon() {
  thread_ = {};
  const std::scoped_lock lock(mutex_);
  status_.dropped += std::ssize(queue_);
  queue_.clear();
  steps_ = alerts_ = 0;
}

std::optional<Report> Outlet::next(Seconds timeout) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, timeout, [&] { return closing_ || !queue_.empty(); });
  if (queue_.empty()) return std::nullopt;
  Report report = std::move(queue_.front());
  queue_.pop_front();
  --queued_like(report);
  changed_.notify_all();
  return report;
}

void Outlet::put_back(Report report) {
  const std::scoped_lock lock(mutex_);
  ++queued_like(report);
  queue_.push_front(std::move(report));
}

bool Outlet::closing() const {
  const std::scoped_lock lock(mutex_);
  return closing_;
}

bool Outlet::finished() const {
  const std::scoped_lock lock(mutex_);
  return closing_ && queue_.empty();
}

void Outlet::pause(Seconds length) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, length, [&] { return closing_; });
}

void Outlet::count(std::int64_t OutletStatus::* what, std::int64_t reports) {
  const std::scoped_lock lock(mutex_);
  status_.*what += reports;
}

void Outlet::set_trouble(const std::string& trouble) {
  std::unique_lock lock(mutex_);
  const bool worked = std::exchange(status_.trouble, on_one_line(trouble)).empty();
  lock.unlock();
  if (worked != trouble.empty()) tell_(plan_.name + (worked ? ": " + on_one_line(trouble) : " works again"));
}

}  // namespace voxwatch
