#include <algorithm>
#include <format>
#include <memory>
#include <set>

#include "app/cli/commands.h"
#include "app/cli/counted.h"
#include "app/cli/interruption.h"
#include "app/cli/progress_bar.h"
#include "core/engine/input_files.h"
#include "core/engine/inputs.h"
#include "core/engine/tables.h"
#include "core/files/output_file.h"
#include "core/recording/recording.h"
#include "core/recording/retrack.h"
#include "core/settings/settings_text.h"
#include "core/smoothing/smoother.h"

namespace voxwatch::cli {
namespace {

struct ReplayArguments {
  std::filesystem::path recording;
  std::filesystem::path out;
  std::filesystem::path site;
  std::optional<double> from_s, until_s;
  bool smooth = false, no_smooth = false;
  SettingsRequest settings{.preset = ""};

  bool changes_nothing() const {
    return site.empty() && settings.preset.empty() && settings.config_files.empty() && settings.sets.empty();
  }
};

// Later wins: the recorded settings, or else --preset and the site's own; what --site's own settings change;
// --config; --set. A site's settings that are as they were may have been overruled when it was recorded.
Retuning tuning_for(SettingsRequest request, const Site& recorded, const Site* other) {
  const bool afresh = !request.preset.empty();
  std::vector<Assignment> own = other != nullptr ? other->settings : recorded.settings;
  if (!afresh) {
    request.preset = SettingsRequest{}.preset;
    std::erase_if(own, [&](const Assignment& one) {
      const auto was = std::ranges::find(recorded.settings, one.key, &Assignment::key);
      return was != recorded.settings.end() && settings_yaml({&one, 1}) == settings_yaml({&*was, 1});
    });
  }
  return [request, own, afresh](const Settings& settings) {
    std::vector<Assignment> layers = afresh ? std::vector<Assignment>{} : assignments_of(settings);
    layers.insert(layers.end(), own.begin(), own.end());
    return load_settings(request, layers);
  };
}

std::string why_it_differs(const Recording& recording, const RetrackReport& report) {
  const std::string& release = recording.facts().release;
  if (!release.empty() && release != VOXWATCH_VERSION) return "they were made by Voxwatch " + release;
  if (report.afresh || report.damaged_steps > 0) return "see above";
  return "the recording is damaged, or was made by another build";
}

std::string words_of_agreement(const Recording& recording, bool smooth, const RetrackReport& report) {
  std::string words = smooth ? "Before smoothing, the" : "The";
  words += " tracks are the recorded ones, bit for bit";
  if (report.uncompared_steps > 0)
    words +=
        std::format(", but for {} whose recorded tracks are lost", counted(report.uncompared_steps, "step"));
  if (!recording.smoothed()) return words + ".";
  return words + (smooth ? ". They are smoothed, as that run's table was."
                         : ". That run's table was smoothed, and this one is not.");
}

void tell_outcome(const ReplayArguments& arguments, const Recording& recording, bool smooth,
                  const RetrackReport& report, ProgressBar& bar) {
  if (report.from_pictures || report.cancelled) return;
  if (!report.differs_from_s) {
    if (report.uncompared_steps < report.steps) bar.say(words_of_agreement(recording, smooth, report));
  } else if (arguments.changes_nothing()) {
    bar.say(
        std::format("voxwatch: warning: from {:.2f} s the tracks differ from the recorded ones: {}. "
                    "'voxwatch export' gives those as they were",
                    *report.differs_from_s, why_it_differs(recording, report)));
  }
  if (smooth && (arguments.from_s || arguments.until_s))
    bar.say("Smoothing sees only this span, and numbers its tracks from 1.");
}

void replay(const ReplayArguments& arguments) {
  if (arguments.smooth && arguments.no_smooth) throw InputError("give --smooth or --no-smooth, not both");
  const Recording recording(arguments.recording);
  const bool smooth = arguments.smooth || (recording.smoothed() && !arguments.no_smooth);
  const EngineDescription run = recording.description();
  Retracking request{.evidence = smooth};
  request.span = {arguments.from_s.value_or(request.span.from_s),
                  arguments.until_s.value_or(request.span.until_s)};
  if (!arguments.site.empty()) request.site = std::make_shared<const Site>(open_site(arguments.site));
  request.tune = tuning_for(arguments.settings, *run.site, request.site.get());
  const Extent extent = recording.extent().value_or(Extent{});
  const TimeSpan span = request.span == TimeSpan{} ? extent.span() : recording.stored_part_of(request.span);
  // With other clocks, the last tracks may come later than the last stored step.
  if (recording.ending() == Ending::kGrowing) request.span.until_s = span.until_s;

  catch_interruptions();
  const Settings settings = request.tune(run.settings);
  std::vector<std::filesystem::path> inputs =
      files_of_run(request.site ? *request.site : *run.site, arguments.settings, settings);
  std::ranges::move(own_files_near(recording.folder(), arguments.out), std::back_inserter(inputs));
  OutputFile file(arguments.out, inputs);
  file.write(kTracksHeader);
  std::set<std::uint32_t> ids;
  const auto write_rows = [&](const FusionResult& step) {
    file.write(track_rows(step));
    for (const TrackPoint& track : step.tracks) ids.insert(track.id);
  };
  Smoother smoother(settings, write_rows);
  ProgressBar bar;
  std::stop_source stop;
  const auto take_step = [&](const FusionResult& step) {
    smooth ? smoother.add(step) : write_rows(step);
    if (interrupted()) stop.request_stop();
    const double done_s = step.time_s - span.from_s;
    bar.show(std::clamp(done_s / std::max(span.until_s - span.from_s, 1e-9), 0.0, 1.0),
             std::format("{:.1f} s", done_s));
  };
  const RetrackReport report = track_again(recording.folder(), request, take_step, stop.get_token());
  smoother.finish();
  file.commit();

  for (const std::string& notice : report.notices) bar.say("voxwatch: warning: " + notice);
  bar.say(std::format(
      "{}Tracked {} again from the stored {} in {:.1f} s: {}, in {}", report.cancelled ? "Interrupted. " : "",
      counted(report.steps, "step"), report.from_pictures ? "pictures" : "motion", bar.elapsed_s(),
      counted(std::ssize(ids), "track"), arguments.out == "-" ? "standard output" : arguments.out.string()));
  tell_outcome(arguments, recording, smooth, report, bar);
}

}  // namespace

void add_replay(CommandLine& line) {
  const auto arguments = std::make_shared<ReplayArguments>();
  line.add("replay", "Track a recording again, as it was or with other settings")
      .required("RECORDING", arguments->recording, "The recording's folder")
      .required("--out", arguments->out, "The table of tracks; - for standard output")
      .option("--site", arguments->site, "Another calibration of the same cameras")
      .number("--from", arguments->from_s, -kMaxTimeS, kMaxTimeS, "The first site time")
      .number("--until", arguments->until_s, -kMaxTimeS, kMaxTimeS, "The last site time")
      .flag("--smooth", arguments->smooth,
            "Smooth the tracks with hindsight, and join those that were broken; the default if the run did")
      .flag("--no-smooth", arguments->no_smooth, "Do not smooth them, even if the run did")
      .settings(arguments->settings)
      .example("voxwatch replay monday --out tracks.csv --set carving.min_cameras=3")
      .run([arguments] { replay(*arguments); });
}

}  // namespace voxwatch::cli
