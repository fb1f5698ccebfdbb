// The kinds of outlet. Each reads its files and opens no connection until it is started. They throw
// InputError.
#pragma once

#include "core/outlets/outlet.h"
#include "core/settings/alert_actions.h"
#include "core/settings/settings.h"

namespace voxwatch {

OutletPlan log_plan(const AlertAction& action);
OutletPlan webhook_plan(const AlertAction& action, const DeliverySettings& settings);
OutletPlan email_plan(const AlertAction& action, const DeliverySettings& settings);
OutletPlan json_lines_plan(const std::string& file);
// A run keeps TOPIC/status; a test must leave that alone.
OutletPlan mqtt_plan(const MqttSettings& settings, bool keeps_status);

}  // namespace voxwatch
