#include "core/outlets/outlet_set.h"

#include <algorithm>

#include "core/outlets/plans.h"

namespace voxwatch {

OutletSet::OutletSet(const OutletSettings& settings, const Tell& tell, bool for_test) {
  std::multiset<std::string> names;
  const auto add = [&](OutletPlan plan) {
    names.insert(plan.name);
    if (const std::size_t alike = names.count(plan.name); alike > 1)
      plan.name += " #" + std::to_string(alike);
    outlets_.push_back(std::make_unique<Outlet>(std::move(plan), tell));
  };
  DeliverySettings delivery = settings.alerts;
  if (for_test) delivery.retries = 0;
  for (AlertAction& action : actions_in(delivery.actions)) {
    if (for_test) action.critical_only = false;
    if (action.type == ActionType::kLog) add(log_plan(action));
    if (action.type == ActionType::kWebhook) add(webhook_plan(action, delivery));
    if (action.type == ActionType::kEmail) add(email_plan(action, delivery));
  }
  if (!settings.mqtt.broker.empty()) add(mqtt_plan(settings.mqtt, !for_test));
  if (!settings.json_lines.empty() && !for_test) add(json_lines_plan(settings.json_lines));
}

bool OutletSet::takes_steps() const {
  return std::ranges::any_of(outlets_, [](const auto& outlet) { return outlet->plan().takes_steps; });
}

std::vector<OutletStatus> OutletSet::status() const {
  std::vector<OutletStatus> all;
  all.reserve(outlets_.size());
  for (const auto& outlet : outlets_) all.push_back(outlet->status());
  return all;
}

void OutletSet::start() {
  for (const auto& outlet : outlets_) outlet->start();
}

void OutletSet::offer(const Report& report, const std::stop_token& patience) {
  for (const auto& outlet : outlets_)
    outlet->offer(report, outlet->plan().local ? patience : std::stop_token());
}

void OutletSet::close(const std::function<bool(const OutletPlan&, double waited_s)>& may_go_on) {
  const auto began = std::chrono::steady_clock::now();
  for (const auto& outlet : outlets_) outlet->close();
  for (const auto& outlet : outlets_) {
    while (!outlet->wait(Outlet::Seconds(0.02))) {
      if (!may_go_on(outlet->plan(), Outlet::Seconds(std::chrono::steady_clock::now() - began).count()))
        break;
    }
    outlet->abandon();
  }
}

}  // namespace voxwatch
