#include "app/cli/console_arguments.h"

#include <memory>

namespace voxwatch::cli {

void declare_console(CommandLine& line, const std::function<void(const ConsoleArguments&)>& action) {
  const auto arguments = std::make_shared<ConsoleArguments>();
  line.add("console", "Open the window on a site, a recording, the demo or a running engine")
      .option("SITE", arguments->site, "A site or scenario file, or a recording's folder")
      .text("--attach", arguments->attach, "HOST:PORT", "Watch an engine that runs there with network.serve")
      .option("--screenshot", arguments->screenshot, "Save the window as a PNG file, then quit")
      .number("--after", arguments->after_s, 0, 86400, "Seconds to run before the screenshot; 5 by default")
      .choice("--theme", arguments->theme, {"dark", "light"}, "The colours; as last time by default")
      .choice("--layout", arguments->layout, {"operator", "engineer"}, "The panels; as last time by default")
      .settings(arguments->settings)
      .example("voxwatch console site.yaml --preset close")
      .run([arguments, action] {
        if (arguments->after_s && arguments->screenshot.empty()) {
          throw InputError("--after says when to take a screenshot, so it needs --screenshot FILE.png");
        }
        if (!arguments->attach.empty() && !arguments->site.empty())
          throw InputError("an engine that runs has its site already; give either --attach or a site");
        action(*arguments);
      });
}

}  // namespace voxwatch::cli
