// The program `voxwatch-console`, which `voxwatch console` starts.
#include <QApplication>
#include <QBuffer>
#include <QScreen>
#include <clocale>
#include <iostream>
#include <optional>

#include "app/cli/console_arguments.h"
#include "app/cli/interruption.h"
#include "app/console/display.h"
#include "app/console/video_export.h"
#include "core/engine/input_files.h"
#include "core/files/output_file.h"
#include "core/remote/attach_settings.h"
#include "ui/models/stored_run.h"
#include "ui/scene/voxel_file_view.h"
#include "ui/shell/main_window.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/theme.h"

namespace voxwatch::console {
namespace {

constexpr double kDefaultAfterS = 5;
constexpr double kPatienceS = 10;  // then a screenshot shows what the console still waits for

ui::SiteRequest request_of(const cli::ConsoleArguments& arguments) {
  if (!arguments.attach.empty()) {
    const NetworkSettings engine = settings_for_attaching(arguments.settings, arguments.attach, "--attach");
    return {.site = arguments.attach, .attach = engine};
  }
  if (arguments.site.empty())
    return {.site = "scenario:demo", .settings = arguments.settings, .repeat = true};
  return {.site = arguments.site, .settings = arguments.settings};
}

// A screenshot is the same for every user, and leaves no trace.
ui::Preferences preferences_of(const cli::ConsoleArguments& arguments) {
  ui::Preferences preferences;
  if (arguments.screenshot.empty()) preferences = ui::read_preferences(ui::users_preferences_file());
  if (!arguments.theme.empty()) preferences.light = arguments.theme == "light";
  if (!arguments.layout.empty()) {
    preferences.layout = arguments.layout == "engineer" ? ui::Layout::kEngineer : ui::Layout::kOperator;
    preferences.docks.clear();
  }
  return preferences;
}

void save_png(const QImage& image, OutputFile& file) {
  QBuffer png;
  if (!image.save(&png, "PNG")) throw std::runtime_error("the screenshot cannot be encoded");
  file.write({png.data().constData(), static_cast<std::size_t>(png.size())});
  file.commit();
}

// Shows the window until it is closed, or for so long after the site has opened; then gives its picture.
// Throws what kept that first site from opening.
QImage show_window(const ui::SiteRequest& request, const ui::Preferences& preferences,
                   std::optional<double> screenshot_after_s) {
  if (preferences.light) ui::set_theme(ui::ThemeName::kLight);
  ui::Session session(ui::open_live_engine);
  ui::MainWindow window(session, preferences);
  std::exception_ptr failure;
  QImage picture;
  bool has_opened = false, gave_up = false;
  // Unlike quit(), this asks nothing about unsaved changes.
  const auto leave = [] { QApplication::exit(); };

  QObject::connect(&session, &ui::Session::opened, &window, [&] { has_opened = true; });
  QObject::connect(&session, &ui::Session::phase_changed, &window,
                   [&] { gave_up = gave_up || session.phase() == ui::Phase::kEmpty; });
  QObject::connect(&session, &ui::Session::open_failed, &window, [&](const std::exception_ptr& error) {
    if (has_opened || gave_up) return;  // a later choice, which the window reports
    failure = error;
    leave();
  });
  // For whoever runs it from a script. What keeps the first site from opening is thrown instead.
  QObject::connect(&session, &ui::Session::reported, &window, [&](const Event& event) {
    if (session.request()) std::cerr << event.text << '\n';
  });
  QTimer shutter;
  shutter.setTimerType(Qt::PreciseTimer);
  shutter.callOnTimeout([&] {
    picture = window.screenshot();
    leave();
  });
  if (screenshot_after_s) {
    const auto shoot_after = [&](auto signal, double seconds) {
      const auto wind = [&shutter, seconds] { shutter.start(qRound(seconds * 1000)); };
      QObject::connect(&session, signal, &window, wind, Qt::SingleShotConnection);
    };
    shoot_after(&ui::Session::awaited_changed, *screenshot_after_s + kPatienceS);
    shoot_after(&ui::Session::opened, *screenshot_after_s);
  }
  QTimer interruptions;
  interruptions.callOnTimeout([&] {
    if (cli::interrupted()) leave();
  });
  interruptions.start(100);

  session.open(request);
  if (window.restoreGeometry(preferences.geometry)) {
    window.show();
  } else {
    window.setGeometry(
        window.screen()->availableGeometry());  // there may be no window manager to maximise it
    window.showMaximized();
  }
  QApplication::exec();
  if (failure) std::rethrow_exception(failure);
  return picture;
}

QImage show_voxel_file(const std::filesystem::path& file, const VoxelSummary& summary,
                       const ui::Preferences& preferences, std::optional<double> screenshot_after_s) {
  if (preferences.light) ui::set_theme(ui::ThemeName::kLight);
  ui::VoxelFileView view(ui::to_text(file.filename()), summary);
  QImage picture;
  if (screenshot_after_s) {
    QTimer::singleShot(qRound(*screenshot_after_s * 1000), &view, [&] {
      picture = view.grab().toImage();
      QApplication::exit();
    });
  }
  QTimer interruptions;
  interruptions.callOnTimeout([] {
    if (cli::interrupted()) QApplication::exit();
  });
  interruptions.start(100);
  view.show();
  QApplication::exec();
  return picture;
}

// Gives the files that it reads.
std::vector<std::filesystem::path> try_opening(const ui::SiteRequest& request) {
  if (!ui::recording_folder(request.site)) {
    const ui::LoadedSite loaded = ui::load_site(request);
    return files_of_run(*loaded.site, request.settings, loaded.settings);
  }
  const SettingsRequest& flags = request.settings;
  if (flags.preset != SettingsRequest{}.preset || !flags.config_files.empty() || !flags.sets.empty()) {
    throw InputError(Place{request.site},
                     "a recording opens with its own settings; try others in the Tuning panel, or with "
                     "'voxwatch replay'");
  }
  ui::open_stored_run(request.site);
  return {request.site};
}

void run_console(const cli::ConsoleArguments& arguments) {
  const ui::SiteRequest request = request_of(arguments);
  // A fault in the file is told before any window opens.
  std::optional<VoxelSummary> voxels;
  std::vector<std::filesystem::path> inputs = arguments.settings.config_files;
  inputs.push_back(request.site);
  if (is_voxel_file(request.site)) {
    voxels = read_voxel_file(request.site, ui::kMostFileVoxels);
  } else if (!request.attach) {
    inputs = try_opening(request);
  }
  const auto show = [&](std::optional<double> after_s) {
    return voxels ? show_voxel_file(request.site, *voxels, preferences_of(arguments), after_s)
                  : show_window(request, preferences_of(arguments), after_s);
  };
  cli::catch_interruptions();
  std::optional<OutputFile> file;
  if (!arguments.screenshot.empty()) file.emplace(arguments.screenshot, inputs);
  const auto application = open_display();
  // Qt has just taken on the user's locale, in which C's functions would read "0.5" as 0.
  std::setlocale(LC_NUMERIC, "C");
  if (!file) {
    show(std::nullopt);
    return;
  }
  const QImage picture = show(arguments.after_s.value_or(kDefaultAfterS));
  if (picture.isNull()) throw std::runtime_error("the console was closed before its screenshot");
  save_png(picture, *file);
}

}  // namespace
}  // namespace voxwatch::console

int main(int argc, char** argv) {
  if (argc > 1 && argv[1] == voxwatch::cli::kVideoCommand) {
    return voxwatch::cli::run_command_line(argc, argv, [](auto& line) {
      voxwatch::cli::declare_video_export(line, voxwatch::console::export_video);
    });
  }
  std::string command = "console";
  std::vector<char*> words(argv, argv + argc);
  words.insert(words.begin() + 1, command.data());
  return voxwatch::cli::run_command_line(static_cast<int>(words.size()), words.data(), [](auto& line) {
    voxwatch::cli::declare_console(line, voxwatch::console::run_console);
  });
}
