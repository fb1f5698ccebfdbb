#include <format>
#include <utility>

#include "app/cli/commands.h"
#include "app/cli/console_arguments.h"
#include "app/cli/video_arguments.h"

namespace voxwatch::cli {
namespace {

// The window is a program of its own, so that this one needs neither Qt nor VTK.
void start_console(const ConsoleArguments& arguments) {
  std::vector<std::string> words{"--preset=" + arguments.settings.preset};
  if (!arguments.settings.backend.empty()) words.push_back("--backend=" + arguments.settings.backend);
  for (const auto& file : arguments.settings.config_files) words.push_back("--config=" + file.string());
  for (const auto& set : arguments.settings.sets) words.push_back("--set=" + set);
  if (!arguments.attach.empty()) words.push_back("--attach=" + arguments.attach);
  if (!arguments.screenshot.empty()) words.push_back("--screenshot=" + arguments.screenshot.string());
  if (arguments.after_s) words.push_back(std::format("--after={}", *arguments.after_s));
  if (!arguments.theme.empty()) words.push_back("--theme=" + arguments.theme);
  if (!arguments.layout.empty()) words.push_back("--layout=" + arguments.layout);
  if (!arguments.site.empty()) words.insert(words.end(), {"--", arguments.site});
  become_console(std::move(words));
}

}  // namespace

void add_console(CommandLine& line) {
  declare_console(line, start_console);
}

}  // namespace voxwatch::cli
