#include "core/settings/alert_actions.h"

#include "core/files/yaml_reader.h"
#include "core/settings/addresses.h"
#include "core/settings/flow_text.h"

namespace voxwatch {
namespace {

// Each has a thread.
constexpr std::size_t kMostActions = 16;
const std::vector<std::string> kTypes{"log", "webhook", "email"};

std::string path_at(const YamlNode& action, std::string_view key) {
  const auto node = action.find(key);
  return node && !kOptionalPathForm.read(*node).empty() ? path_beside(*node) : "";
}

void read_webhook(const YamlNode& node, AlertAction& action) {
  node.allow_keys({"type", "level", "url", "url_file", "user", "password_file"});
  action.url_file = path_at(node, "url_file");
  action.password_file = path_at(node, "password_file");
  if (const auto user = node.find("user")) action.user = kOptionalTextForm.read(*user);
  if (action.user.empty() && !action.password_file.empty()) node.fail("'password_file' needs a 'user'");
  if (!action.url_file.empty()) {
    if (node.find("url")) node.fail("give 'url' or 'url_file', not both");
    return;
  }
  const YamlNode url = node.at("url");
  action.url = url.text();
  if (is_web_address(action.url)) return;
  if (action.url.find('@') == std::string::npos) url.fail("expected http://HOST/PATH or https://HOST/PATH");
  url.fail("settings are printed and recorded, so a URL may hold no login; give 'user' and 'password_file'");
}

void read_email(const YamlNode& node, AlertAction& action) {
  node.allow_keys({"type", "level", "recipients"});
  const YamlNode recipients = node.at("recipients");
  for (const YamlNode& one : recipients.is_list() ? recipients.items() : std::vector{recipients})
    action.recipients.push_back(kMailboxForm.read(one));
  if (action.recipients.empty()) recipients.fail("expected at least one e-mail address");
}

std::vector<AlertAction> read_actions(const YamlNode& list) {
  // The reader's own messages would repeat a URL that stands in the wrong place.
  if (!list.is_list() && !list.is_empty()) list.fail("expected " + std::string(kActionsForm.expected));
  std::vector<AlertAction> actions;
  for (const YamlNode& node : list.items()) {
    if (actions.size() == kMostActions) node.fail("at most " + std::to_string(kMostActions) + " actions");
    if (!node.is_map()) node.fail("expected an action, as in {type: log}");
    AlertAction& action = actions.emplace_back();
    action.type = static_cast<ActionType>(node.at("type").choice(kTypes));
    if (const auto level = node.find("level"))
      action.critical_only = level->choice({"warning", "critical"}) == 1;
    if (action.type == ActionType::kWebhook) read_webhook(node, action);
    if (action.type == ActionType::kEmail) read_email(node, action);
    if (action.type != ActionType::kLog) continue;
    node.allow_keys({"type", "level", "file"});
    action.file = path_at(node, "file");
  }
  return actions;
}

}  // namespace

std::vector<AlertAction> actions_in(std::string_view flow) {
  return read_actions(YamlNode::parse(flow, ""));
}

std::string flow_of_actions(const YamlNode& node) {
  std::string flow;
  const auto add = [&](const std::string& key, const std::string& value) {
    if (!value.empty()) flow += ", " + key + ": " + flow_word(value);
  };
  for (const AlertAction& action : read_actions(node)) {
    flow += (flow.empty() ? "{type: " : ", {type: ") + kTypes[static_cast<std::size_t>(action.type)];
    add("level", action.critical_only ? "critical" : "");
    add("file", action.file);
    add("url", action.url);
    add("url_file", action.url_file);
    add("user", action.user);
    add("password_file", action.password_file);
    if (!action.recipients.empty()) flow += ", recipients: " + flow_list(action.recipients);
    flow += '}';
  }
  return "[" + flow + "]";
}

}  // namespace voxwatch
