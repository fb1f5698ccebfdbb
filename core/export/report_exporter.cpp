// The report: one HTML file, with no script and nothing to fetch.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <format>

#include "core/export/digest.h"
#include "core/export/quoting.h"
#include "core/export/report_figures.h"

namespace voxwatch {
namespace {

constexpr double kHourS = 3600;
constexpr std::size_t kMostListed = 1000;

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; max-width: 720px; margin: 2em auto; padding: 0 1em; color: #222; }
h2 { margin-top: 1.8em; font-size: 1.2em; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: 3px 12px 3px 0; border-bottom: 1px solid #ddd; overflow-wrap: anywhere; }
svg { width: 100%; font-size: 12px; fill: #222; }
polyline { fill: none; stroke-width: 1.2; stroke-linejoin: round; stroke-linecap: round; }
.losses { border-left: 4px solid #e69f00; padding-left: 1em; margin-bottom: 1em; }
.bar { fill: #0072b2; }
.zone { fill: #e69f0022; stroke: #e69f00; }
</style>
)";

using Cells = std::vector<std::string>;

std::string duration_text(double seconds) {
  if (seconds < 60) return std::format("{:.1f} s", seconds);
  const std::int64_t whole = std::llround(seconds);
  if (seconds < kHourS - 0.5) return std::format("{} min {} s", whole / 60, whole % 60);
  return std::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

// All text passes through here, and is escaped.
std::string table(const Cells& heads, const std::vector<Cells>& rows, std::size_t most = kMostListed) {
  if (rows.empty()) return "<p>None.</p>\n";
  const auto line = [](std::string_view tag, const Cells& cells) {
    std::string text;
    for (const std::string& cell : cells) text += std::format("<{0}>{1}</{0}>", tag, markup_text(cell));
    return cells.empty() ? "" : "<tr>" + text + "</tr>\n";
  };
  std::string text = "<table>\n" + line("th", heads);
  for (std::size_t i = 0; i < std::min(rows.size(), most); ++i) text += line("td", rows[i]);
  return text + "</table>\n" +
         (rows.size() > most ? std::format("<p>And {} more.</p>\n", rows.size() - most) : "");
}

class ReportExporter final : public Exporter {
 public:
  explicit ReportExporter(const ExportJob& job)
      : job_(job),
        step_s_(1 / job.recording.description().settings.system.target_fps),
        digest_(job),
        heights_(watched_volume(*job.site)),
        plan_(watched_volume(*job.site)) {}

  void add(const StepRecord& step, const FusionResult& result) override {
    if (revision_.id != step.revision) revision_ = job_.recording.revision(step.revision);
    digest_.add(step, result);
    heights_.add(result, step_s_);
    plan_.add(result);
    Hour& hour = hours_[hour_of(step.time_s)];
    hour.most_at_once = std::max(hour.most_at_once, result.tracks.size());
    if (last_) hour.seeing_s += seeing_s(*last_, step, revision_.settings);
    hour.lost_metrics = hour.lost_metrics || is_salvaged(step);
    last_ = step;
  }

  void finish() override {
    const std::filesystem::path folder = std::filesystem::weakly_canonical(job_.recording.folder());
    const std::string name = markup_text(folder.filename().string());
    job_.file.write(kHead);
    job_.file.write(std::format("<title>Voxwatch: {0}</title></head><body>\n<h1>Tracks of {0}</h1>\n", name));
    // Reading these may meet damage, which is told first.
    const std::string summary = overview();
    const std::string notes = labels() + gaps() + bookmarks();
    job_.file.write(losses() + summary);
    job_.file.write("<h2>By hour</h2>\n<p>A track counts in the hour in which it began.</p>\n" + by_hour());
    job_.file.write(
        "<h2>Heights</h2>\n<p>The time that all tracks together spent at each height, along z.</p>\n" +
        heights_.svg());
    job_.file.write(
        std::format("<h2>Plan</h2>\n<p>From above: x to the right and y up. Dots are nearby cameras.{}</p>\n",
                    plan_.stride() > 1 ? std::format(" One track in {} is drawn.", plan_.stride()) : ""));
    job_.file.write(plan_.svg(*job_.site));
    job_.file.write("<h2>Zone entries</h2>\n" + zone_entries());
    job_.file.write(notes + "</body></html>\n");
  }

 private:
  struct Hour {
    int tracks = 0;
    std::size_t most_at_once = 0;
    double seeing_s = 0;
    bool lost_metrics = false;
  };

  static std::string seen_text(double seen_s, bool lost_metrics, const std::string& figure) {
    if (!lost_metrics) return figure;
    return seen_s > 0 ? "at least " + figure : "unknown";
  }

  // Hours are UTC's where there is an epoch.
  double zero_s() const { return job_.epoch ? job_.epoch->unix_time_s(0) : 0; }
  std::int64_t hour_of(double time_s) const {
    return std::llround(std::floor((zero_s() + time_s + 1e-6) / kHourS));
  }
  std::string when(double time_s) const {
    return job_.epoch ? job_.utc(time_s) : std::format("{:.2f} s", time_s);
  }

  std::string losses() const {
    std::string items;
    for (std::string sentence : job_.warnings()) {
      sentence.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(sentence.front())));
      items += std::format("<li>{}.</li>\n", markup_text(sentence));
    }
    if (items.empty()) return "";
    return std::format("<div class=\"losses\"><b>This report is not complete.</b>{}\n<ul>\n{}</ul></div>\n",
                       job_.epoch ? std::format(" These seconds count from {}.", job_.utc(0)) : "", items);
  }

  std::string overview() const {
    double seen_s = 0;
    bool lost_metrics = false;
    for (const auto& [number, hour] : hours_) {
      seen_s += hour.seeing_s;
      lost_metrics = lost_metrics || hour.lost_metrics;
    }
    const double length_s = job_.span.until_s - job_.span.from_s;
    const std::string seen = std::format("{} of {} ({:.1f}%)", duration_text(seen_s), duration_text(length_s),
                                         length_s > 0 ? 100 * seen_s / length_s : 0);
    const std::size_t edits = job_.request.original ? 0 : job_.recording.edits().size();
    return table({}, {{"From", when(job_.span.from_s)},
                      {"Until", when(job_.span.until_s)},
                      {"Tracks", std::to_string(digest_.tracks().size())},
                      {"Could see", seen_text(seen_s, lost_metrics, seen)},
                      {"Cameras", std::to_string(job_.site->cameras.size())},
                      {"Smoothed", job_.request.smooth ? "yes" : "no"},
                      {"Edits by hand", std::to_string(edits)},
                      {"Recorded with", "Voxwatch " + job_.recording.facts().release}}) +
           std::format(
               "<p>The system could see while {} or more cameras were watching, and it was recording. At "
               "other times no track does not mean that nothing was there.</p>\n",
               revision_.settings.carving.min_cameras);
  }

  std::string by_hour() {
    constexpr std::int64_t kMostHours = 10'000;
    for (const auto& [id, track] : digest_.tracks()) ++hours_[hour_of(track.span.from_s)].tracks;
    const std::int64_t first = hour_of(job_.span.from_s);
    const std::int64_t last = hour_of(job_.span.until_s);
    for (std::int64_t number = first; number <= last && last - first < kMostHours; ++number) hours_[number];
    std::vector<Cells> rows;
    for (const auto& [number, hour] : hours_) {
      const double begins_s = static_cast<double>(number) * kHourS - zero_s();
      rows.push_back({job_.epoch ? job_.utc(begins_s + 1).substr(0, 16).replace(10, 1, " ")
                                 : std::format("{} h", number),
                      std::to_string(hour.tracks), std::to_string(hour.most_at_once),
                      seen_text(hour.seeing_s, hour.lost_metrics, duration_text(hour.seeing_s))});
    }
    return table({job_.epoch ? "Hour (UTC)" : "Hour of site time", "Tracks", "Most at once", "Could see"},
                 rows, rows.size());
  }

  std::string zone_entries() const {
    std::map<std::string, std::pair<int, std::set<std::uint32_t>>> zones;
    for (const Zone& zone : job_.site->zones) zones[zone.name];
    if (zones.empty() && digest_.visits().empty()) return "<p>The site has no zones.</p>\n";
    std::vector<Cells> entries;
    for (const auto& [zone, track, span] : digest_.visits()) {
      ++zones[zone].first;
      zones[zone].second.insert(track);
      entries.push_back({when(span.from_s), zone, std::to_string(track), job_.edits.label_of(track),
                         duration_text(span.until_s - span.from_s + step_s_)});
    }
    std::vector<Cells> totals;
    totals.reserve(zones.size());
    for (const auto& [zone, seen] : zones)
      totals.push_back({zone, std::to_string(seen.first), std::to_string(seen.second.size())});
    return table({"Zone", "Entries", "Tracks"}, totals) +
           (entries.empty() ? ""
                            : "<p></p>" + table({"Entered", "Zone", "Track", "Label", "Stayed"}, entries));
  }

  std::string labels() const {
    std::map<std::string, int> counts;
    for (const auto& [id, track] : digest_.tracks()) ++counts[job_.edits.label_of(id)];
    counts.erase("");
    std::vector<Cells> rows;
    rows.reserve(counts.size());
    for (const auto& [label, count] : counts) rows.push_back({label, std::to_string(count)});
    return rows.empty() ? "" : "<h2>Labels</h2>\n" + table({"Label", "Tracks"}, rows);
  }

  std::string gaps() const {
    std::vector<Cells> rows;
    for (const Gap& gap : job_.recording.gaps(job_.span)) {
      if (gap.kind == GapKind::kSteps) rows.push_back({when(gap.span.from_s), when(gap.span.until_s)});
    }
    return rows.empty() ? "" : "<h2>Gaps in the recording</h2>\n" + table({"From", "Until"}, rows);
  }

  std::string bookmarks() const {
    std::vector<Cells> rows;
    for (const Bookmark& mark : job_.recording.bookmarks()) {
      if (job_.request.span.contains(mark.time_s)) rows.push_back({when(mark.time_s), mark.text});
    }
    return rows.empty() ? "" : "<h2>Bookmarks</h2>\n" + table({"Time", "Note"}, rows);
  }

  const ExportJob& job_;
  double step_s_;
  Digest digest_;
  HeightHistogram heights_;
  TrackPlan plan_;
  std::map<std::int64_t, Hour> hours_;
  Revision revision_;
  std::optional<StepRecord> last_;
};

}  // namespace

std::unique_ptr<Exporter> report_exporter(const ExportJob& job) {
  return std::make_unique<ReportExporter>(job);
}

}  // namespace voxwatch
