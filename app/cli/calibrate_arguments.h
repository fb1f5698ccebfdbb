// The arguments of `voxwatch calibrate`, which the program `voxwatch-calibrate` takes too.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/command_line.h"

namespace voxwatch::cli {

struct CalibrateArguments {
  std::filesystem::path site, out;
  std::filesystem::path reference, positions, landmarks;
  std::string distance;
  bool keep_lenses = false;
  std::optional<double> duration_s;
  bool landmarks_only = false;
  std::string checkerboard, charuco;
  std::vector<std::string> board_footage;
  bool json = false;
  SettingsRequest settings;
};

// Options that contradict each other are refused before the action runs.
void declare_calibrate(CommandLine& line, const std::function<void(const CalibrateArguments&)>& action);

}  // namespace voxwatch::cli
