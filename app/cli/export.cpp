#include "core/export/export.h"

#include <format>
#include <memory>

#include "app/cli/commands.h"
#include "app/cli/counted.h"
#include "app/cli/interruption.h"
#include "app/cli/progress_bar.h"
#include "app/cli/video_arguments.h"
#include "core/engine/inputs.h"
#include "core/files/words.h"
#include "core/recording/recording.h"

namespace voxwatch::cli {
namespace {

struct ExportArguments {
  ExportRequest request;
  std::string format;
  std::filesystem::path site;
  std::optional<double> from_s, until_s, speed;
  std::optional<int> cells;
};

std::vector<std::string> format_words() {
  std::vector<std::string> words;
  for (const ExportKind& kind : export_kinds()) words.emplace_back(kind.word);
  words.emplace_back("video");
  return words;
}

bool wants_video(const ExportArguments& arguments) {
  return arguments.format.empty() ? lower_case(arguments.request.out.extension().string()) == ".mp4"
                                  : lower_case(arguments.format) == "video";
}

void export_video(const ExportArguments& arguments) {
  if (arguments.cells) throw InputError(Place{"--cells"}, "is for a .vti only");
  if (arguments.request.smooth)
    throw InputError(Place{"--smooth"}, "is not for a video, which shows the tracks as they were recorded");
  start_video_export({arguments.request.recording, arguments.request.out, arguments.from_s, arguments.until_s,
                      arguments.speed, arguments.request.original, arguments.site});
}

ExportFormat format_of(const ExportArguments& arguments) {
  for (const ExportKind& kind : export_kinds()) {
    if (kind.word == lower_case(arguments.format)) return kind.format;
  }
  if (arguments.request.out == "-") return ExportFormat::kPoints;
  if (const auto format = format_for(arguments.request.out)) return *format;
  throw InputError(
      Place{arguments.request.out},
      "its extension names no format; use .csv, .vtp, .vti, .geojson, .kml, .html or .mp4, or give --format");
}

void run_export(const ExportArguments& arguments) {
  if (wants_video(arguments)) return export_video(arguments);
  if (arguments.speed) throw InputError(Place{"--speed"}, "is for a video only");
  ExportRequest request = arguments.request;
  request.format = format_of(arguments);
  request.span = {arguments.from_s.value_or(request.span.from_s),
                  arguments.until_s.value_or(request.span.until_s)};
  if (arguments.cells && request.format != ExportFormat::kVti)
    throw InputError(Place{"--cells"}, "is for a .vti only");
  request.cells = arguments.cells.value_or(request.cells);
  if (!arguments.site.empty()) request.site = std::make_shared<const Site>(open_site(arguments.site));

  catch_interruptions();
  ProgressBar bar;
  std::stop_source stop;
  const ExportReport report = export_recording(request, stop.get_token(), [&](double share) {
    if (interrupted()) stop.request_stop();
    bar.show(share, "");
  });
  if (report.cancelled) throw std::runtime_error("interrupted; nothing was saved");
  for (const std::string& warning : report.warnings) bar.say("voxwatch: warning: " + warning);
  if (!request.smooth && Recording(request.recording).smoothed())
    bar.say("That run's own table was smoothed; these tracks are not, as --smooth was not given.");
  bar.say(std::format("Exported {} with {} to {}", counted(report.tracks, "track"),
                      counted(report.points, "point"),
                      request.out == "-" ? "standard output" : request.out.string()));
}

}  // namespace

void add_export(CommandLine& line) {
  const auto arguments = std::make_shared<ExportArguments>();
  line.add("export", "Write a recording's tracks as a table, a map, a report, a video or for ParaView")
      .required("RECORDING", arguments->request.recording, "The recording's folder")
      .required("--out", arguments->request.out,
                "A .csv, .vtp, .vti, .geojson, .kml, .html or .mp4; - for standard output")
      .choice("--format", arguments->format, format_words(),
              "By default the extension says; a .csv holds points")
      .number("--from", arguments->from_s, -kMaxTimeS, kMaxTimeS, "The first site time")
      .number("--until", arguments->until_s, -kMaxTimeS, kMaxTimeS, "The last site time")
      .flag("--original", arguments->request.original,
            "The tracks as they were recorded, without their edits")
      .flag("--smooth", arguments->request.smooth,
            "Smooth the tracks with hindsight, and join those that were broken")
      .option("--site", arguments->site,
              "A site file whose origin, epoch and zones stand in for the recorded ones")
      .number("--cells", arguments->cells, 1, kMostExportedCells,
              "Along the longest side of a .vti; 128 by default")
      .number("--speed", arguments->speed, kSlowestVideo, kFastestVideo,
              "Of a video, in times real time; 1 by default")
      .example("voxwatch export monday --out report.html")
      .run([arguments] { run_export(*arguments); });
}

}  // namespace voxwatch::cli
