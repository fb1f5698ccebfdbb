// The arguments of `voxwatch console`, which the program `voxwatch-console` takes too.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "app/cli/command_line.h"

namespace voxwatch::cli {

struct ConsoleArguments {
  std::filesystem::path site;  // empty for the demo
  std::string attach;          // in its place: HOST:PORT of an engine
  std::filesystem::path screenshot;
  std::optional<double> after_s;
  std::string theme;  // these two are empty where the user's last choice holds
  std::string layout;
  SettingsRequest settings;
};

void declare_console(CommandLine& line, const std::function<void(const ConsoleArguments&)>& action);

}  // namespace voxwatch::cli
