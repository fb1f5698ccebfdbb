// The arguments of `voxwatch console`, which the program `voxwatch-console` takes too.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "app/cli/command_line.h"

namespace voxwatch::cli {

struct ConsoleArguments {
  std::filesystem::path site;  // empty for the demo
  std::filesystem::path screenshot;
  std::optional<double> after_s;
  SettingsRequest settings;
};

void declare_console(CommandLine& line, const std::function<void(const ConsoleArguments&)>& action);

}  // namespace voxwatch::cli
