#include <unistd.h>

#include <cerrno>
#include <format>
#include <system_error>

#include "app/cli/commands.h"
#include "app/cli/console_arguments.h"

namespace voxwatch::cli {
namespace {

// The window is a program of its own, so that this one needs neither Qt nor VTK.
void start_console(const ConsoleArguments& arguments) {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "voxwatch-console";
  std::vector<std::string> words{program, "--preset=" + arguments.settings.preset};
  if (!arguments.settings.backend.empty()) words.push_back("--backend=" + arguments.settings.backend);
  for (const auto& file : arguments.settings.config_files) words.push_back("--config=" + file.string());
  for (const auto& set : arguments.settings.sets) words.push_back("--set=" + set);
  if (!arguments.screenshot.empty()) words.push_back("--screenshot=" + arguments.screenshot.string());
  if (arguments.after_s) words.push_back(std::format("--after={}", *arguments.after_s));
  if (!arguments.theme.empty()) words.push_back("--theme=" + arguments.theme);
  if (!arguments.layout.empty()) words.push_back("--layout=" + arguments.layout);
  if (!arguments.site.empty()) words.insert(words.end(), {"--", arguments.site});

  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  execv(program.c_str(), argv.data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + program.string());
}

}  // namespace

void add_console(CommandLine& line) {
  declare_console(line, start_console);
}

}  // namespace voxwatch::cli
