#include "app/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <format>
#include <iostream>

#include "core/files/input_error.h"
#include "core/settings/unused_keys.h"

namespace voxwatch::cli {
namespace {

// CLI11's own range lets NaN through.
template <class Number>
CLI::Validator within(Number least, Number most) {
  const auto check = [=](const std::string& text) -> std::string {
    Number value{};
    if (CLI::detail::lexical_cast(text, value) && value >= least && value <= most) return "";
    return std::format("'{}' is not a {}number from {} to {}", text,
                       std::is_integral_v<Number> ? "whole " : "", least, most);
  };
  return {check, ""};
}

}  // namespace

Command& Command::required(const std::string& name, std::filesystem::path& value, const std::string& help) {
  app_->add_option(name, value, help)->required()->type_name("PATH");
  return *this;
}

Command& Command::required(const std::string& name, std::vector<std::filesystem::path>& values,
                           const std::string& help) {
  const auto take = [&values](const std::vector<std::string>& words) {
    values.assign(words.begin(), words.end());
  };
  app_->add_option_function<std::vector<std::string>>(name, take, help)->required()->type_name("PATH");
  return *this;
}

Command& Command::text(const std::string& name, std::string& value, const std::string& kind,
                       const std::string& help) {
  app_->add_option(name, value, help)->type_name(kind);
  return *this;
}

Command& Command::option(const std::string& name, std::filesystem::path& value, const std::string& help) {
  app_->add_option(name, value, help)->type_name("PATH");
  return *this;
}

Command& Command::choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                         const std::string& help) {
  app_->add_option(name, value, help)->check(CLI::IsMember(choices))->type_name("");
  return *this;
}

Command& Command::number(const std::string& name, std::optional<double>& value, double least, double most,
                         const std::string& help) {
  app_->add_option(name, value, help)->check(within(least, most))->type_name("NUMBER");
  return *this;
}

Command& Command::number(const std::string& name, std::optional<int>& value, int least, int most,
                         const std::string& help) {
  app_->add_option(name, value, help)->check(within(least, most))->type_name("N");
  return *this;
}

Command& Command::repeated(const std::string& name, std::vector<std::string>& values, const std::string& kind,
                           const std::string& help) {
  app_->add_option(name, values, help)->allow_extra_args(false)->type_name(kind);
  return *this;
}

Command& Command::flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
  return *this;
}

Command& Command::settings(SettingsRequest& request) {
  choice("--backend", request.backend, {"auto", "cuda", "cpu"}, "auto, the default, takes CUDA where it can");
  app_->add_option("--preset", request.preset,
                   "sky, the default, for objects a few pixels wide; close for tens or hundreds; faint for "
                   "those at the noise")
      ->type_name("NAME");
  app_->add_option("--config", request.config_files, "A settings file; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FILE");
  app_->add_option("--set", request.sets, "One setting; may be repeated")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  return *this;
}

Command& Command::example(const std::string& line) {
  app_->footer("Example:\n  " + line);
  return *this;
}

void Command::run(std::function<void()> action) {
  app_->callback(std::move(action));
}

Command CommandLine::add(const std::string& name, const std::string& summary) {
  return Command(app_->add_subcommand(name, summary));
}

int run_command_line(int argc, char** argv, const std::function<void(CommandLine&)>& add_commands) {
  CLI::App app("Turns many cameras' moving pixels into voxels and 3D tracks.", "voxwatch");
  try {
    app.get_formatter()->enable_footer_formatting(false);
    app.set_version_flag("--version", "voxwatch " VOXWATCH_VERSION);
    app.require_subcommand(0, 1);
    tell_of_unused_keys_by([](const std::string& note) { std::cerr << "voxwatch: note: " + note + '\n'; });
    CommandLine line(&app);
    add_commands(line);
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) {
      std::cerr << app.help();
      return 2;
    }
    if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const InputError& error) {
    std::cerr << "voxwatch: " << error.what() << '\n';
    return 2;
  } catch (const std::bad_alloc&) {
    std::cerr << "voxwatch: out of memory; a lower memory.ring_buffer.capacity or a higher motion.binning "
                 "needs less\n";
    return 1;
  } catch (const std::exception& error) {
    std::cerr << "voxwatch: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace voxwatch::cli
