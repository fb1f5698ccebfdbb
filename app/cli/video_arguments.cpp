#include "app/cli/video_arguments.h"

#include <format>
#include <limits>
#include <memory>

#include "app/cli/sibling_program.h"

namespace voxwatch::cli {

void become_console(std::vector<std::string> words) {
  words.insert(words.begin(), "voxwatch-console");
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  become_sibling(words.front(), argv.data());
}

void start_video_export(const VideoArguments& arguments) {
  std::vector<std::string> words{std::string(kVideoCommand), "--out=" + arguments.out.string()};
  if (arguments.from_s) words.push_back(std::format("--from={}", *arguments.from_s));
  if (arguments.until_s) words.push_back(std::format("--until={}", *arguments.until_s));
  if (arguments.speed) words.push_back(std::format("--speed={}", *arguments.speed));
  if (arguments.original) words.emplace_back("--original");
  if (!arguments.site.empty()) words.push_back("--site=" + arguments.site.string());
  words.insert(words.end(), {"--", arguments.recording});
  become_console(std::move(words));
}

void declare_video_export(CommandLine& line, const std::function<void(const VideoArguments&)>& action) {
  constexpr double kAny = std::numeric_limits<double>::max();
  const auto arguments = std::make_shared<VideoArguments>();
  line.add(std::string(kVideoCommand), "What 'voxwatch export' runs for a video")
      .required("RECORDING", arguments->recording, "The recording's folder")
      .required("--out", arguments->out, "An .mp4")
      .number("--from", arguments->from_s, -kAny, kAny, "The first site time")
      .number("--until", arguments->until_s, -kAny, kAny, "The last site time")
      .number("--speed", arguments->speed, kSlowestVideo, kFastestVideo, "Times real time")
      .flag("--original", arguments->original, "Without the edits")
      .option("--site", arguments->site, "Its epoch and zones stand in for the recorded ones")
      .run([arguments, action] { action(*arguments); });
}

}  // namespace voxwatch::cli
