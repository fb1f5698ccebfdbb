// The work of a webhook or an e-mail action: the rate limit and the retries round a sender.
#pragma once

#include "core/outlets/outlet.h"
#include "core/settings/settings.h"

namespace voxwatch {

struct SendFailure {
  std::string cause;
  bool lasting = false;  // another try would fail alike
};

// Gives nothing where the message was taken.
using Sender = std::function<std::optional<SendFailure>(const AlertMessage&, const std::stop_token&)>;

void deliver_alerts(Outlet& outlet, const Sender& send, const DeliverySettings& settings,
                    const std::stop_token& stop);

}  // namespace voxwatch
