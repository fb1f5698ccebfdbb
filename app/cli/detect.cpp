#include <algorithm>
#include <format>
#include <limits>
#include <memory>

#include "app/cli/commands.h"
#include "app/cli/counted.h"
#include "app/cli/interruption.h"
#include "app/cli/progress_bar.h"
#include "core/compute/placement.h"
#include "core/engine/detector.h"
#include "core/engine/input_files.h"
#include "core/engine/inputs.h"
#include "core/engine/tables.h"
#include "core/files/output_file.h"
#include "core/site/source_address.h"

namespace voxwatch::cli {
namespace {

struct DetectArguments {
  std::filesystem::path source;
  std::filesystem::path out;
  std::optional<double> fps;
  std::optional<double> duration_s;
  SettingsRequest settings;
};

struct Totals {
  std::int64_t frames = 0, detections = 0, overflows = 0, shaken = 0, frozen = 0;
};

void warn(ProgressBar& bar, std::span<const std::string> notices) {
  for (const std::string& notice : notices) bar.say("voxwatch: warning: " + notice);
}

std::optional<double> share_done(const SourceInfo& info, double time_s) {
  if (!(info.last_time_s > info.first_time_s)) return std::nullopt;
  return (time_s - info.first_time_s) / (*info.last_time_s - info.first_time_s);
}

void detect(const DetectArguments& arguments) {
  const Settings settings = load_settings(arguments.settings);
  const std::unique_ptr<Backend> backend = open_backend(settings);
  const auto seat = Placement(settings).place_this_thread();
  const SiteCamera camera{.source = arguments.source, .fps = arguments.fps};
  const auto source = open_source(camera, decoding_for(settings, *backend, 1), &settings.live);
  catch_interruptions();
  const Site lone{.cameras = {camera}};
  OutputFile file(arguments.out, files_of_run(lone, arguments.settings, settings));
  file.write(kDetectionsHeader);

  ProgressBar bar;
  bar.say(std::format("Back end: {} ({})", backend->name(), backend->detail()));
  Totals totals;
  const double duration_s = arguments.duration_s.value_or(std::numeric_limits<double>::infinity());
  const auto lull = [&](std::span<const std::string> notices) {
    constexpr double kLastFrameS = 1;  // for which one may still be on its way
    warn(bar, notices);
    return !interrupted() && bar.elapsed_s() < duration_s + kLastFrameS;
  };
  const auto take = [&](const MotionPacket& packet, std::span<const std::string> notices) {
    warn(bar, notices);
    if (packet.source_time_s - source->info().first_time_s >= duration_s) return false;
    const std::optional<PictureFormat>& format = source->info().format;
    file.write(detection_rows(packet, format ? std::optional(format->size) : std::nullopt));
    ++totals.frames;
    totals.detections += std::ssize(packet.blobs);
    if (packet.sight == Sight::kOverflowed) ++totals.overflows;
    if (packet.sight == Sight::kShaken) ++totals.shaken;
    if (packet.sight == Sight::kFrozen) ++totals.frozen;
    bar.show(share_done(source->info(), packet.source_time_s), counted(totals.frames, "frame"));
    return !interrupted();
  };
  std::exception_ptr fault;
  try {
    warn(bar, detect_motion(shown_source(arguments.source), *source, *backend, settings, take, lull));
  } catch (const InputError&) {
    if (totals.frames == 0) throw;
    fault = std::current_exception();  // what came before it is still worth having
  }
  if (!fault) file.commit();
  const std::filesystem::path saved =
      fault ? file.commit_incomplete().value_or(arguments.out) : arguments.out;
  bar.say(std::format("{} {} in {:.1f} s on {}: {} in {}.", interrupted() ? "Interrupted after" : "Searched",
                      counted(totals.frames, "frame"), bar.elapsed_s(), backend->name(),
                      counted(totals.detections, "detection"), saved.string()));
  if (totals.overflows > 0) {
    bar.say(std::format(
        "Left out {} in which more moved than motion.max_lit_share allows. For large objects, use "
        "--preset close.",
        counted(totals.overflows, "frame")));
  }
  if (totals.shaken > 0) {
    bar.say(std::format("Left out {} in which the camera was shaken, or had not settled (motion.shake_px).",
                        counted(totals.shaken, "frame")));
  }
  if (totals.frozen > 0) {
    bar.say(std::format("Left out {} in which the picture was frozen, or had only just come back.",
                        counted(totals.frozen, "frame")));
  }
  if (fault) std::rethrow_exception(fault);
}

}  // namespace

void add_detect(CommandLine& line) {
  const auto arguments = std::make_shared<DetectArguments>();
  line.add("detect", "List what moves in one camera's footage")
      .required("SOURCE", arguments->source, "A video, a folder of images, or a live camera's address")
      .required("--out", arguments->out, "The table of detections; - for standard output")
      .number("--fps", arguments->fps, 1e-6, 1e6, "Frames a second, where the source has no timestamps")
      .number("--duration", arguments->duration_s, 0.001, kMaxTimeS, "Stop after so many seconds of footage")
      .settings(arguments->settings)
      .example("voxwatch detect north.mp4 --out north.csv")
      .run([arguments] { detect(*arguments); });
}

}  // namespace voxwatch::cli
