// What `voxwatch export` hands to the program `voxwatch-console` for a video, which needs the 3D view.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/cli/command_line.h"

namespace voxwatch::cli {

// The first of the words. No other start of that program begins with it.
inline constexpr std::string_view kVideoCommand = "export-video";
inline constexpr double kSlowestVideo = 0.01;
inline constexpr double kFastestVideo = 1000;

struct VideoArguments {
  std::filesystem::path recording;
  std::filesystem::path out;
  std::optional<double> from_s, until_s, speed;
  bool original = false;
  std::filesystem::path site;  // for its epoch and zones; may be empty
};

// Never returns: this process becomes that program. Throws std::system_error where it cannot be started.
[[noreturn]] void become_console(std::vector<std::string> words);
[[noreturn]] void start_video_export(const VideoArguments& arguments);
void declare_video_export(CommandLine& line, const std::function<void(const VideoArguments&)>& action);

}  // namespace voxwatch::cli
