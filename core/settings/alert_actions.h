// `alerts.actions`: where alerts are sent. Reading one opens no file and no connection. Any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/settings/text_form.h"

namespace voxwatch {

enum class ActionType : std::uint8_t { kLog, kWebhook, kEmail };

struct AlertAction {
  ActionType type = ActionType::kLog;
  bool critical_only = false;
  std::string file;                     // of a log; the system's log where it is empty
  std::string url, url_file;            // a webhook has one of the two
  std::string user, password_file;      // of a webhook
  std::vector<std::string> recipients;  // of an e-mail
};

// What the knob has taken always reads. Other text throws InputError.
std::vector<AlertAction> actions_in(std::string_view flow);

std::string flow_of_actions(const YamlNode& node);

inline constexpr TextForm kActionsForm{.expected = "a list of actions, as in [{type: log}]",
                                       .flow_of = flow_of_actions};

}  // namespace voxwatch
