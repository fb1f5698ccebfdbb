// All the outlets that the settings name. Any thread may offer reports or read the status; one starts and
// closes.
#pragma once

#include "core/outlets/outlet.h"
#include "core/settings/settings.h"

namespace voxwatch {

class OutletSet {
 public:
  // For a test there are no JSON lines and no retries. Throws InputError.
  OutletSet(const OutletSettings& settings, const Tell& tell, bool for_test = false);

  bool takes_steps() const;
  std::vector<OutletStatus> status() const;

  void start();
  // Only files are waited for, and only with `patience`.
  void offer(const Report& report, const std::stop_token& patience = {});
  // What is queued may still leave, for as long as `may_go_on` says so.
  void close(const std::function<bool(const OutletPlan&, double waited_s)>& may_go_on);

 private:
  std::vector<std::unique_ptr<Outlet>> outlets_;
};

}  // namespace voxwatch
