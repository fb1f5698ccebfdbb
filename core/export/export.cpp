#include "core/export/export.h"

#include <algorithm>
#include <array>
#include <format>
#include <set>

#include "core/engine/input_files.h"
#include "core/export/exporter.h"
#include "core/files/words.h"
#include "core/recording/retrack.h"
#include "core/recording/shortfall.h"
#include "core/smoothing/smoother.h"

namespace voxwatch {
namespace {

// Both in the order of ExportFormat.
constexpr std::array kKinds{
    ExportKind{ExportFormat::kPoints, "points", ".csv", "Table of points"},
    ExportKind{ExportFormat::kSummary, "summary", ".csv", "Summary of each track"},
    ExportKind{ExportFormat::kVtp, "vtp", ".vtp", "Tracks for ParaView"},
    ExportKind{ExportFormat::kVti, "vti", ".vti", "Voxels for ParaView"},
    ExportKind{ExportFormat::kGeoJson, "geojson", ".geojson", "GeoJSON", true},
    ExportKind{ExportFormat::kKml, "kml", ".kml", "KML", true},
    ExportKind{ExportFormat::kReport, "report", ".html", "Report"},
};
constexpr std::array kMakers{points_exporter,  summary_exporter, vtp_exporter,   vti_exporter,
                             geojson_exporter, kml_exporter,     report_exporter};

using StepSink = std::function<void(const StepRecord&, const FusionResult&)>;

void give_stored(const ExportJob& job, Shortfall& shortfall, const StepSink& sink,
                 const std::stop_token& stop) {
  const Recording& recording = job.recording;
  for (auto step = recording.first_step_in(job.span);
       step && step->time_s <= job.span.until_s && !stop.stop_requested();
       step = recording.step_after(step->number)) {
    std::optional<FusionResult> result = recording.tracks_at(step->number);
    shortfall.pass(*step, result.has_value());
    if (!result) continue;
    job.edits.apply(*result);
    sink(*step, *result);
  }
  if (!shortfall.lost_all() || stop.stop_requested()) return;
  throw InputError(Place{recording.folder()},
                   "is damaged: none of the tracks can be read. 'voxwatch replay' or --smooth may make them "
                   "again from its motion");
}

// Each step waits for the next, which shows whose tracks end in it.
RetrackReport give_smoothed(ExportJob& job, const StepSink& sink, const std::stop_token& stop) {
  std::optional<FusionResult> held;
  const auto pass_on = [&](const FusionResult& next) {
    if (held) {
      for (const TrackPoint& track : held->tracks) {
        if (!std::ranges::binary_search(next.tracks, track.id, {}, &TrackPoint::id))
          job.last_times_s[track.id] = held->time_s;
      }
      sink(job.recording.step_at(held->time_s).value_or(StepRecord{.revision = 1}), *held);
    }
    held = next;
  };
  Smoother smoother(job.recording.description().settings, pass_on);
  Retracking request{.span = job.span, .evidence = true};
  RetrackReport report = track_again(
      job.recording.folder(), request, [&](const FusionResult& step) { smoother.add(step); }, stop);
  smoother.finish();
  pass_on({});
  if (report.differs_from_s) {
    report.notices.push_back(std::format(
        "smoothing had to track it again, and from {:.2f} s that gave other tracks than the recorded ones",
        *report.differs_from_s));
  }
  return report;
}

// Smoothing has a reader of its own, which may have met the same damaged parts, and more.
bool is_told(const std::string& sentence, const std::vector<std::string>& parts,
             const std::vector<std::string>& notices) {
  const auto names_all = [&](const std::string& text) {
    return !parts.empty() &&
           std::ranges::all_of(parts, [&](const auto& part) { return text.find(part) != std::string::npos; });
  };
  return std::ranges::count(notices, sentence) > 0 ||
         (names_all(sentence) && std::ranges::any_of(notices, names_all));
}

ExportReport write_steps(ExportJob& job, const std::stop_token& stop,
                         const std::function<void(double)>& progress) {
  Shortfall shortfall(job.recording, job.request.span);
  RetrackReport again;
  job.warnings = [&] {
    std::vector<std::string> all = again.notices;
    for (std::string& sentence : shortfall.sentences()) {
      if (!is_told(sentence, job.recording.damage(), again.notices)) all.push_back(std::move(sentence));
    }
    return all;
  };
  const std::unique_ptr<Exporter> exporter = kMakers[static_cast<std::size_t>(job.request.format)](job);
  ExportReport report;
  std::set<std::uint32_t> ids;
  const auto [from_s, until_s] = job.span;
  const StepSink add = [&](const StepRecord& step, const FusionResult& result) {
    for (const TrackPoint& track : result.tracks) ids.insert(track.id);
    report.points += std::ssize(result.tracks);
    exporter->add(step, result);
    if (progress && until_s > from_s) progress((step.time_s - from_s) / (until_s - from_s));
  };
  if (job.request.smooth) {
    again = give_smoothed(job, add, stop);
  } else {
    give_stored(job, shortfall, add, stop);
  }
  if (stop.stop_requested()) return {.cancelled = true};
  // A file that is cut short loses this first, and most formats read no motion.
  if (const auto last = job.recording.step_at(until_s)) job.recording.motion_at(last->number);
  exporter->finish();
  report.tracks = std::ssize(ids);
  report.damaged_steps = shortfall.damaged_steps() + again.damaged_steps;
  report.warnings = job.warnings();
  return report;
}

}  // namespace

std::shared_ptr<const Site> with_stand_ins(Site recorded, const Site* other) {
  if (other != nullptr) {
    if (other->origin) recorded.origin = other->origin;
    if (other->epoch) recorded.epoch = other->epoch;
    if (!other->zones.empty()) recorded.zones = other->zones;
  }
  return std::make_shared<const Site>(std::move(recorded));
}

std::span<const ExportKind> export_kinds() {
  return kKinds;
}

std::optional<ExportFormat> format_for(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".json") return ExportFormat::kGeoJson;
  if (extension == ".htm") return ExportFormat::kReport;
  const auto kind = std::ranges::find(kKinds, extension, &ExportKind::extension);
  return kind != kKinds.end() ? std::optional(kind->format) : std::nullopt;
}

ExportReport export_recording(const ExportRequest& request, const std::stop_token& stop,
                              const std::function<void(double)>& progress) {
  const Recording recording(request.recording);
  const TimeSpan span = recording.stored_part_of(request.span);
  const auto site = with_stand_ins(
      *recording.revision(recording.step_at(span.until_s).value_or(StepRecord{.revision = 1}).revision).site,
      request.site.get());
  const auto format = static_cast<std::size_t>(request.format);
  if (kKinds[format].needs_origin && !site->origin) {
    throw InputError(
        Place{recording.folder()},
        std::format("{} needs the site's place on the Earth, and the recorded site has no 'origin'; "
                    "add one to the site file, and name that with --site",
                    kKinds[format].title));
  }
  if (request.smooth && !request.original && !recording.edits().empty()) {
    throw InputError(
        Place{recording.folder()},
        "has edits, which do not fit smoothed tracks, as those are joined and numbered anew; leave out "
        "--smooth to keep them, or add --original to leave them out");
  }
  std::vector<std::filesystem::path> inputs = own_files_near(recording.folder(), request.out);
  if (request.site) std::ranges::move(files_of_site(*request.site), std::back_inserter(inputs));
  OutputFile file(request.out, inputs);
  ExportJob job{request, recording, file, span, site};
  if (site->epoch) job.epoch.emplace(*site->epoch);
  if (site->origin) job.earth.emplace(*site->origin);
  if (!request.original) job.edits = TrackEdits(recording.edits());
  if (!request.smooth) {
    for (const TrackSpan& track : job.edits.apply(recording.track_spans()))
      job.last_times_s[track.id] = track.span.until_s;
  }
  ExportReport report = write_steps(job, stop, progress);
  if (!report.cancelled) file.commit();
  return report;
}

}  // namespace voxwatch
