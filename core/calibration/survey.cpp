#include "core/calibration/survey.h"

#include <GeographicLib/LocalCartesian.hpp>
#include <algorithm>
#include <format>
#include <map>
#include <numbers>
#include <utility>

#include "core/files/dates.h"
#include "core/files/scalars.h"
#include "core/files/spelling.h"
#include "core/files/table_reader.h"
#include "core/files/words.h"
#include "core/geometry/quantile.h"
#include "core/geometry/rotation.h"

namespace voxwatch::calibration {
namespace {

constexpr std::size_t kMostLandmarks = 2000;

// With the names that loggers and GPX converters give.
HeaderRules point_rules() {
  HeaderRules rules;
  rules.one_of = {{"x", "y", "z"}, {"latitude", "longitude", "altitude"}};
  rules.other_names = {{"lat", "latitude"},
                       {"lon", "longitude"},
                       {"lng", "longitude"},
                       {"long", "longitude"},
                       {"alt", "altitude"},
                       {"ele", "altitude"},
                       {"elevation", "altitude"},
                       {"timestamp", "time"},
                       {"datetime", "time"},
                       {"date_time", "time"},
                       {"ns", "n/s"},
                       {"lat_dir", "n/s"},
                       {"ew", "e/w"},
                       {"lon_dir", "e/w"}};
  return rules;
}

// x, y and z, or latitude, longitude and altitude.
class PointColumns {
 public:
  explicit PointColumns(const TableReader& table)
      : geographic_(!table.find_column("x") || !table.find_column("y") || !table.find_column("z")),
        columns_{table.column(geographic_ ? "latitude" : "x"), table.column(geographic_ ? "longitude" : "y"),
                 table.column(geographic_ ? "altitude" : "z")},
        hemispheres_{table.find_column("n/s"), table.find_column("e/w")} {}

  bool geographic() const { return geographic_; }

  // Receivers leave a row blank, or write 0 degrees, until they have a fix.
  bool has_no_fix(TableReader& table) const {
    if (table.is_blank(columns_[0]) && table.is_blank(columns_[1])) return true;
    return geographic_ && table.real(columns_[0]) == 0 && table.real(columns_[1]) == 0;
  }

  // The first geographic point becomes the origin, unless there is one.
  Vec3 read(TableReader& table, std::optional<GeographicOrigin>& origin) const {
    const auto value = [&](int i, double least, double most) { return table.real(columns_[i], least, most); };
    if (!geographic_) return {value(0, -1e7, 1e7), value(1, -1e7, 1e7), value(2, -1e7, 1e7)};
    const auto degrees = [&](int i, double most, std::string_view negative) {
      const std::optional<std::size_t>& side = hemispheres_[i];
      const double angle = value(i, -most, most);
      return side && lower_case(table.text(*side)) == negative ? -std::abs(angle) : angle;
    };
    const GeographicOrigin point{degrees(0, 90, "s"), degrees(1, 180, "w"), value(2, -20'000, 100'000)};
    if (!origin) origin = point;
    Vec3 local;
    GeographicLib::LocalCartesian(origin->latitude_deg, origin->longitude_deg, origin->altitude_m)
        .Forward(point.latitude_deg, point.longitude_deg, point.altitude_m, local.x, local.y, local.z);
    return rotation_about({0, 0, origin->heading_deg * std::numbers::pi / 180}) * local;
  }

 private:
  bool geographic_;
  std::array<std::size_t, 3> columns_{};
  std::array<std::optional<std::size_t>, 2> hemispheres_;  // where NMEA's letters stand in for the signs
};

// Seconds, or dates and times, whose date may have a column of its own.
class TimeColumns {
 public:
  explicit TimeColumns(const TableReader& table)
      : time_(table.column("time")), date_(table.find_column("date")) {}

  // Dates count from the first one's whole second.
  double read(TableReader& table) {
    const std::string cell(table.text(time_));
    const bool of_day = cell.find(':') != std::string::npos;
    std::optional<UtcTime> utc = parse_utc(cell);
    const std::string whole = !utc && of_day && date_ ? std::string(table.text(*date_)) + " " + cell : cell;
    if (!utc) utc = parse_utc(whole);
    if (std::exchange(first_, false) && utc) epoch_ = UtcTime{utc->seconds};
    if (utc && epoch_) return utc->seconds_after(epoch_->seconds);
    if (!utc && !epoch_ && !of_day) return read_seconds(table);
    table.fail(time_,
               "expected seconds in every row, or in every row a date and time with the year first, such as "
               "2026-05-01T04:30:00.2Z; found " +
                   in_quotes(whole));
  }

  const std::optional<UtcTime>& epoch() const { return epoch_; }

 private:
  double read_seconds(TableReader& table) const {
    const double time_s = table.real(time_);
    if (std::abs(time_s) <= kMaxTimeS / 2) return time_s;
    table.fail(time_,
               in_quotes(table.text(time_)) + " is too large for seconds; milliseconds are not converted");
  }

  std::size_t time_;
  std::optional<std::size_t> date_;
  std::optional<UtcTime> epoch_;
  bool first_ = true;
};

void add_parts(Curve whole, std::vector<Curve>& parts, const std::filesystem::path& file) {
  std::ranges::stable_sort(whole, {}, &CurvePoint::time_s);
  const std::size_t rows = whole.size();
  whole.erase(std::ranges::unique(
                  whole, [](const CurvePoint& a, const CurvePoint& b) { return a.time_s == b.time_s; })
                  .begin(),
              whole.end());
  if (3 * whole.size() < 2 * rows) {
    throw InputError(
        {file}, "many rows share a time; give fractions of a second, or a column 'id' for several flyers");
  }
  // A logger that is faster than its receiver repeats each fix.
  whole.erase(
      std::ranges::unique(whole, [](const CurvePoint& a, const CurvePoint& b) { return a.at == b.at; })
          .begin(),
      whole.end());
  std::vector<double> gaps_s;
  for (std::size_t i = 1; i < whole.size(); ++i) gaps_s.push_back(whole[i].time_s - whole[i - 1].time_s);
  const double longest_s = 5.5 * median(gaps_s);
  for (std::size_t first = 0, i = 1; i <= whole.size(); ++i) {
    if (i < whole.size() && gaps_s[i - 1] <= longest_s) continue;
    if (i - first > 1) parts.emplace_back(whole.begin() + first, whole.begin() + i);
    first = i;
  }
}

void read_reference(const std::filesystem::path& file, Survey& survey) {
  TableReader table(file, {"time"}, point_rules());
  TimeColumns time(table);
  const std::optional<std::size_t> id = table.find_column("id");
  const PointColumns point(table);
  std::map<std::string, Curve> flyers;
  while (table.next_row()) {
    if (point.has_no_fix(table)) continue;
    const double time_s = time.read(table);
    flyers[std::string(id ? table.text(*id) : "")].push_back({time_s, point.read(table, survey.origin)});
  }
  for (auto& [name, curve] : flyers) add_parts(std::move(curve), survey.reference, file);
  if (survey.reference.empty()) {
    std::string cause = "the log holds no movement";
    if (flyers.size() > 1)
      cause += std::format(" of any of the {} flyers in its column 'id'; if that counts rows, rename it",
                           flyers.size());
    else if (!point.geographic() && table.find_column("latitude"))
      cause += " in x, y and z; rename those to have its latitude and longitude read";
    throw InputError({file}, cause);
  }
  if (time.epoch()) survey.epoch = time.epoch()->text();
}

std::vector<std::string> names_of(const Site& site) {
  std::vector<std::string> names;
  names.reserve(site.cameras.size());
  for (const SiteCamera& camera : site.cameras) names.push_back(camera.name);
  return names;
}

std::string no_such_camera(const Site& site, std::string_view name) {
  return std::format("the site has no camera {}; {}", in_quotes(name), suggestion(name, names_of(site)));
}

int read_camera(const TableReader& table, const Site& site) {
  const std::size_t column = table.column("camera");
  const auto found = find_named(site.cameras, table.text(column));
  if (found == site.cameras.end()) table.fail(column, no_such_camera(site, table.text(column)));
  return static_cast<int>(found - site.cameras.begin());
}

// Each returns whether its points were geographic.
bool read_positions(const std::filesystem::path& file, const Site& site, Survey& survey) {
  TableReader table(file, {"camera"}, point_rules());
  const PointColumns point(table);
  while (table.next_row()) {
    const int camera = read_camera(table, site);
    if (std::ranges::count(survey.positions, camera, &SurveyedPosition::camera) > 0) {
      table.fail(table.column("camera"), in_quotes(site.cameras[camera].name) + " already has a position");
    }
    survey.positions.push_back({camera, point.read(table, survey.origin)});
  }
  if (survey.positions.empty()) throw InputError({file}, "the table holds no position");
  return point.geographic();
}

bool read_landmarks(const std::filesystem::path& file, const Site& site, Survey& survey) {
  TableReader table(file, {"camera", "pixel_x", "pixel_y"}, point_rules());
  const std::optional<std::size_t> name = table.find_column("name");
  const PointColumns point(table);
  while (table.next_row()) {
    if (survey.landmarks.size() == kMostLandmarks)
      throw InputError({file}, std::format("there are more than {} landmarks", kMostLandmarks));
    Landmark& landmark = survey.landmarks.emplace_back();
    landmark.place = {file};
    landmark.name = name ? table.text(*name) : "";
    if (landmark.name.empty()) landmark.name = std::to_string(survey.landmarks.size());
    landmark.camera = read_camera(table, site);
    landmark.pixel = {table.real(table.column("pixel_x")), table.real(table.column("pixel_y"))};
    landmark.position = point.read(table, survey.origin);
  }
  if (survey.landmarks.empty()) throw InputError({file}, "the table holds no landmark");
  return point.geographic();
}

// A name may hold commas itself.
KnownDistance read_distance(const std::string& text, const Site& site) {
  const Place place{"--distance"};
  const std::size_t last = text.rfind(',');
  const std::string_view pair = std::string_view(text).substr(0, last);
  const double metres = parse_real(trimmed(std::string_view(text).substr(last + 1))).value_or(0);
  std::size_t comma = pair.find(',');
  if (metres < 1e-6 || metres > 1e6 || comma == std::string_view::npos) {
    throw InputError(
        place,
        "expected two cameras and the metres between them, as in north,east,41.5; found " + in_quotes(text));
  }
  for (std::size_t at = comma; at != std::string_view::npos; at = pair.find(',', at + 1)) {
    if (find_named(site.cameras, trimmed(pair.substr(0, at))) != site.cameras.end()) comma = at;
  }
  const KnownDistance distance{camera_named(site, trimmed(pair.substr(0, comma)), place),
                               camera_named(site, trimmed(pair.substr(comma + 1)), place), metres};
  if (distance.first == distance.second) throw InputError(place, "name two different cameras");
  return distance;
}

}  // namespace

int camera_named(const Site& site, std::string_view name, const Place& place) {
  const auto found = find_named(site.cameras, name);
  if (found == site.cameras.end()) throw InputError(place, no_such_camera(site, name));
  return static_cast<int>(found - site.cameras.begin());
}

void require_in_picture(const Landmark& landmark, PictureSize size) {
  const auto [x, y] = landmark.pixel;
  if (x >= -1 && y >= -1 && x <= size.width && y <= size.height) return;
  throw InputError(landmark.place,
                   std::format("landmark {} is at pixel ({}, {}), outside a picture of {} x {}",
                               in_quotes(landmark.name), x, y, size.width, size.height));
}

Survey read_survey(const SurveyRequest& request, const Site& site) {
  Survey survey{.origin = site.origin};
  if (!request.reference.empty()) {
    if (!request.positions.empty() || !request.landmarks.empty() || !request.distance.empty()) {
      throw InputError(
          "--reference fixes scale, up and north by itself; leave out --positions, --landmarks and "
          "--distance");
    }
    read_reference(request.reference, survey);
  }
  std::vector<bool> geographic;
  if (!request.positions.empty()) geographic.push_back(read_positions(request.positions, site, survey));
  if (!request.landmarks.empty()) geographic.push_back(read_landmarks(request.landmarks, site, survey));
  if (geographic.size() == 2 && geographic[0] != geographic[1] && !site.origin) {
    throw InputError(
        "one of --positions and --landmarks is geographic and the other is not; give both alike, or give the "
        "site an origin");
  }
  if (!request.distance.empty()) survey.distance = read_distance(request.distance, site);
  return survey;
}

}  // namespace voxwatch::calibration
