#include <algorithm>
#include <format>
#include <iostream>
#include <memory>
#include <utility>

#include "app/cli/commands.h"
#include "app/cli/corrected_site.h"
#include "app/cli/counted.h"
#include "app/cli/interruption.h"
#include "app/cli/progress_bar.h"
#include "app/cli/track_recording.h"
#include "app/cli/track_summary.h"
#include "app/cli/track_table.h"
#include "core/engine/input_files.h"
#include "core/engine/inputs.h"
#include "core/engine/network_status.h"
#include "core/engine/tables.h"
#include "core/files/words.h"
#include "core/outlets/reporting_engine.h"
#include "core/remote/site_engine.h"
#include "core/settings/alert_actions.h"
#include "core/smoothing/smoother.h"

namespace voxwatch::cli {
namespace {

struct TrackArguments {
  std::filesystem::path site;
  std::filesystem::path out;
  std::filesystem::path record;
  std::filesystem::path corrected_site;
  std::optional<double> duration_s;
  std::optional<int> rotate_s;
  bool live = false;
  bool smooth = false;
  SettingsRequest settings;
};

// With --rotate a restart must not find its folder taken.
std::filesystem::path recording_folder_of(const TrackArguments& arguments) {
  if (arguments.record.empty() || !arguments.rotate_s) return arguments.record;
  const std::string stamp = utc_stamp(std::chrono::system_clock::now());
  std::filesystem::path folder = arguments.record / stamp;
  for (int number = 2; exists(folder); ++number)
    folder = arguments.record / std::format("{}_{}", stamp, number);
  return folder;
}

// Whichever was saved last would replace the other.
void require_outputs_apart(const TrackArguments& arguments, const OutletSettings& outlets) {
  std::vector<std::pair<std::string, std::filesystem::path>> taken{{"outlets.json_lines", outlets.json_lines},
                                                                   {"--record", arguments.record}};
  for (const AlertAction& action : actions_in(outlets.alerts.actions)) {
    if (action.file != "-") taken.emplace_back("the log of alerts.actions", action.file);
  }
  for (const auto& [flag, file] :
       {std::pair{"--out", arguments.out}, {"--corrected-site", arguments.corrected_site}}) {
    for (const auto& [other, its_file] : taken) {
      if (file != "/dev/null" && is_same_file(file, its_file))
        throw InputError({file},
                         std::format("{} goes there too; give {} another file, or /dev/null", other, flag));
    }
    taken.emplace_back(flag, file);
  }
}

void show_progress(const Engine& engine, const TrackRecording& recording, ProgressBar& bar) {
  const auto newest = engine.newest();
  if (!newest) return;
  const EngineDescription& run = engine.description();
  const double done_s = newest->fusion.time_s - run.first_time_s;
  std::optional<double> share;
  if (run.last_time_s > run.first_time_s) share = done_s / (*run.last_time_s - run.first_time_s);
  bar.show(share, std::format("{:.1f} s, {}{}", done_s, counted(std::ssize(newest->fusion.tracks), "track"),
                              recording.progress()));
}

auto telling_of_waits() {
  return [told = std::string()](const std::string& what) mutable {
    if (std::exchange(told, what) != what) std::cerr << "Waiting for " + what + '\n';
    return !interrupted();
  };
}

void tell_of_nodes(const Engine& engine, ProgressBar& bar) {
  const auto network = engine.network();
  if (!network) return;
  for (const NodeStatus& node : network->nodes) {
    if (node.state == NodeState::kConnected)
      bar.say(std::format("Node {} is connected, over {}", in_quotes(node.name), node.transport));
  }
}

// Returns the faults, which have been shown.
std::vector<Event> run_to_end(Engine& engine, bool live, const TrackRecording& recording,
                              CorrectedSite& corrected, ProgressBar& bar) {
  std::vector<Event> faults;
  const bool alerts_are_logged = logs_to_standard_error(engine.description().settings.outlets);
  // Cameras, nodes and outlets come and go, so what is said of them may be good news.
  const bool keeps_log = live || !engine.description().last_time_s || engine.network();
  const std::string notice = keeps_log ? "voxwatch: notice: " : "voxwatch: warning: ";
  engine.start();
  for (bool done = false; !done;) {
    done = engine.wait(0.05);
    if (interrupted()) engine.stop();
    for (Event& event : engine.take_events()) {
      if (!event.alert || !alerts_are_logged)
        bar.say((event.kind == EventKind::kNotice ? notice : "voxwatch: ") + event.text);
      corrected.add(event);
      if (event.is_fault()) faults.push_back(std::move(event));
    }
    show_progress(engine, recording, bar);
  }
  return faults;
}

void track(const TrackArguments& arguments) {
  const auto site = std::make_shared<const Site>(open_site(arguments.site));
  const Settings settings = load_settings(arguments.settings, site->settings);
  catch_interruptions();
  require_outputs_apart(arguments, settings.outlets);
  const std::vector<std::filesystem::path> inputs = files_of_run(*site, arguments.settings, settings);
  TrackRecording recording(recording_folder_of(arguments), {arguments.out, arguments.corrected_site},
                           settings.recording);
  TrackTable file(arguments.out, arguments.rotate_s, inputs);
  CorrectedSite corrected(*site, arguments.corrected_site, inputs);
  TrackSummary summary;
  const auto write_rows = [&](const FusionResult& step) {
    file.write(track_rows(step));
    summary.add_rows(step);
  };
  Smoother smoother(settings, write_rows);
  const auto write_step = [&](const Snapshot& snapshot) {
    if (arguments.smooth) {
      smoother.add(snapshot.fusion);
    } else {
      write_rows(snapshot.fusion);
    }
    summary.add(snapshot);
  };
  EngineOptions options{.live = arguments.live,
                        .duration_s = arguments.duration_s,
                        .preview_side_px = recording.preview_side_px(),
                        .evidence = arguments.smooth,
                        .on_step = write_step,
                        .keep_waiting = telling_of_waits()};
  const auto engine = open_site_engine(site, settings, std::move(options));
  const EngineDescription& run = engine->description();
  recording.attach_to(*engine);
  file.begin();

  ProgressBar bar;
  bar.say(std::format("Back end: {} ({})", run.backend, run.backend_detail));
  tell_of_nodes(*engine, bar);
  const std::vector<Event> faults = run_to_end(*engine, arguments.live, recording, corrected, bar);
  recording.finish(bar);
  if (engine->state() == EngineState::kFailed) {
    throw std::runtime_error(arguments.rotate_s ? "the run failed; the tables hold its steps until then"
                                                : "the run failed, and no table was saved");
  }
  smoother.finish();
  file.commit(faults.empty());
  const bool stopped = engine->state() == EngineState::kStopped;
  for (const std::string& line : summary.lines(run, file.name(), bar.elapsed_s(), stopped)) bar.say(line);
  if (const auto words = corrected.finish()) bar.say(*words);

  recording.require_whole();
  if (faults.empty()) return;
  const std::string lost =
      counted(std::ssize(faults), "camera") + " ended early, as told above; the others were tracked";
  if (std::ranges::count(faults, EventKind::kFault, &Event::kind) == 0) throw InputError(lost);
  throw std::runtime_error(lost);
}

}  // namespace

void add_track(CommandLine& line) {
  const auto arguments = std::make_shared<TrackArguments>();
  line.add("track", "Turn a site's footage into 3D tracks")
      .required("SITE", arguments->site, "The site file, or a scenario")
      .required("--out", arguments->out, "The table of tracks; - for standard output")
      .option("--record", arguments->record,
              "Also record the run into this folder, which must be new or empty")
      .option("--corrected-site", arguments->corrected_site,
              "If a camera is bumped or its clock slips, write the site with that corrected")
      .number("--duration", arguments->duration_s, 0.001, kMaxTimeS,
              "Stop after so many seconds of site time")
      .number("--rotate", arguments->rotate_s, 1, 1'000'000'000,
              "For a service: begin a new, dated table every N seconds, and add to it step by step")
      .flag("--smooth", arguments->smooth,
            "Smooth the tracks with hindsight, and join those that were broken")
      .flag("--live", arguments->live, "Play files at their own pace, and drop what cannot be kept up with")
      .settings(arguments->settings)
      .example("voxwatch track site.yaml --out tracks.csv")
      .run([arguments] { track(*arguments); });
}

}  // namespace voxwatch::cli
