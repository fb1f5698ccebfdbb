#include "core/outlets/courier.h"

#include <algorithm>
#include <cmath>

#include "core/outlets/rate_limit.h"

namespace voxwatch {
namespace {

using Seconds = Outlet::Seconds;

constexpr std::size_t kMostListed = 20;
constexpr std::size_t kMostGathered = 2000;
constexpr double kLongestRetryWaitS = 60;

int gravity(const AlertReport& report) {
  return report.alert.open ? 1 + static_cast<int>(report.alert.level) : 0;
}

// The gravest of all that waits leads, and of equals the newest.
AlertMessage gather(Outlet& outlet, const AlertReport& first) {
  AlertMessage message;
  std::vector<AlertReport>& all = message.held;
  all.push_back(first);
  while (all.size() < kMostGathered) {
    const std::optional<Report> more = outlet.next({});
    if (!more) break;
    all.push_back(*more->alert);
  }
  const auto gravest = std::ranges::max_element(all.rbegin(), all.rend(), {}, gravity);
  message.report = *gravest;
  all.erase(std::next(gravest).base());
  message.held_back = std::ssize(all);
  if (all.size() > kMostListed) all.erase(all.begin(), all.end() - kMostListed);
  outlet.count(&OutletStatus::held_back, message.held_back);
  return message;
}

// Once the outlet is closing, the next try is the last.
bool send_with_retries(Outlet& outlet, const Sender& send, const AlertMessage& message, int retries,
                       const std::stop_token& stop) {
  for (int tries = 0; !stop.stop_requested(); ++tries) {
    const bool last = tries == retries || outlet.closing();
    const std::optional<SendFailure> failure = send(message, stop);
    outlet.set_trouble(failure ? failure->cause : "");
    if (!failure) return true;
    if (last || failure->lasting) break;
    outlet.pause(Seconds(std::min(std::ldexp(1.0, tries), kLongestRetryWaitS)));
  }
  return false;
}

}  // namespace

void deliver_alerts(Outlet& outlet, const Sender& send, const DeliverySettings& settings,
                    const std::stop_token& stop) {
  const auto now_s = [began = std::chrono::steady_clock::now()] {
    return Seconds(std::chrono::steady_clock::now() - began).count();
  };
  RateLimit limit(settings.max_per_minute);
  std::int64_t told_of = 0;  // of the alerts that got no message
  while (!outlet.finished() && !stop.stop_requested()) {
    const std::optional<Report> report = outlet.next(Seconds(60));
    if (!report) continue;
    const double wait_s = limit.wait_s(now_s());
    outlet.pause(Seconds(wait_s));
    AlertMessage message = wait_s > 0 ? gather(outlet, *report->alert) : AlertMessage{*report->alert};
    limit.spend(now_s());
    const OutletStatus status = outlet.status();
    message.held_back = status.held_back + status.failed + status.dropped - told_of;
    const bool sent = send_with_retries(outlet, send, message, settings.retries, stop);
    outlet.count(sent ? &OutletStatus::sent : &OutletStatus::failed);
    if (sent) told_of += message.held_back;
  }
}

}  // namespace voxwatch
