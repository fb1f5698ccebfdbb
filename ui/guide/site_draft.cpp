#include "ui/guide/site_draft.h"

#include <algorithm>

#include "core/coverage/coverage_map.h"
#include "core/files/scalars.h"
#include "core/files/words.h"
#include "core/importing/importer.h"
#include "core/settings/settings_text.h"
#include "core/site/scaled_camera.h"
#include "core/site/site_values.h"
#include "core/site/source_address.h"
#include "ui/guide/fields.h"
#include "ui/theme/dialogs.h"

namespace voxwatch::ui {
namespace {

bool is_calibrated(const SiteCamera& camera) {
  return camera.missing_keys().empty();
}

void copy_lens(const SiteCamera& from, SiteCamera& to) {
  to.focal_px = from.focal_px;
  to.centre_px = from.centre_px;
  to.distortion = from.distortion;
  to.lens_extras = from.lens_extras;
}

void copy_pose(const SiteCamera& from, SiteCamera& to) {
  to.position = from.position;
  to.camera_from_world = from.camera_from_world;
  to.poses = from.poses;
}

RigSurvey survey_of(Site site) {
  RigSurvey survey;
  for (int i = 0; i < std::ssize(site.cameras); ++i) {
    if (!is_calibrated(site.cameras[i])) continue;
    survey.indices.push_back(i);
    survey.cameras.push_back(site.cameras[i].calibrated());
    survey.names.append(QString::fromStdString(site.cameras[i].name));
  }
  std::erase_if(site.cameras, std::not_fn(is_calibrated));
  try {
    survey.volume = watched_volume(site);
  } catch (const InputError&) {
    return survey;
  }
  survey.shares = shared_views(survey.cameras, *survey.volume);
  return survey;
}

}  // namespace

int SiteDraft::index_of(int id) const {
  const auto found = std::ranges::find(given_.facts, id, &CameraFacts::id);
  return found == given_.facts.end() ? -1 : static_cast<int>(found - given_.facts.begin());
}

QStringList SiteDraft::names() const {
  QStringList names;
  for (const SiteCamera& camera : site().cameras) names.append(QString::fromStdString(camera.name));
  return names;
}

std::filesystem::path SiteDraft::folder() const {
  const auto file = std::ranges::find_if_not(site().cameras, is_live_source, &SiteCamera::source);
  return file == site().cameras.end() ? "" : std::filesystem::path(file->source).parent_path();
}

std::optional<double> SiteDraft::shared_seconds(int camera, int other) const {
  if (!solved_) return std::nullopt;
  const auto found = solved_->shared_seconds.find({facts(camera).id, facts(other).id});
  return found == solved_->shared_seconds.end() ? 0 : found->second;
}

void SiteDraft::add_source(const std::string& source, std::optional<double> fps) {
  constexpr int kLongestStem = 24;  // letters, of up to four bytes
  QString stem = to_text(std::filesystem::path(source).stem()).simplified().left(kLongestStem).trimmed();
  stem.replace('=', '-');  // the calibrator's options part a name from its file by that
  if (is_live_source(source) || stem.isEmpty()) stem = QString("cam%1").arg(count() + 1);
  QString name = stem;
  for (int number = 2; names().contains(name); ++number) name = stem + "-" + QString::number(number);
  ++ids_;
  in_each_layer([&](Layer& layer) {
    layer.site.cameras.push_back({.name = name.toStdString(), .source = source, .fps = fps});
    layer.facts.push_back({ids_});
  });
}

void SiteDraft::begin_with(const Site& site) {
  solved_.reset();
  given_ = {};
  given_.site = site;
  for (const SiteCamera& camera : site.cameras)
    given_.facts.push_back({++ids_, false, camera.focal_px ? "site" : "", camera.position ? "site" : ""});
  note_change();
}

void SiteDraft::remove(int camera) {
  for (Landmark& landmark : landmarks_.points) landmark.marks.erase(facts(camera).id);
  in_each_layer([&](Layer& layer) {
    layer.site.cameras.erase(layer.site.cameras.begin() + camera);
    layer.facts.erase(layer.facts.begin() + camera);
  });
}

QString SiteDraft::rename(int camera, const QString& name) {
  const QString plain = name.simplified();
  if (plain == names()[camera]) return "";
  if (plain.isEmpty()) return "A camera needs a name.";
  if (plain.toUtf8().size() > kLongestNameBytes) return "That name is too long.";
  if (plain.contains('=')) return "A name cannot hold '='.";  // it parts a camera from its board's footage
  if (names().contains(plain)) return "Another camera is named " + plain + ".";
  edit(camera, [&](SiteCamera& own, CameraFacts&) { own.name = plain.toStdString(); });
  return "";
}

void SiteDraft::edit(int camera, const std::function<void(SiteCamera&, CameraFacts&)>& change) {
  in_each_layer([&](Layer& layer) { change(layer.site.cameras[camera], layer.facts[camera]); });
}

void SiteDraft::set_clock_offset(int camera, double offset_s) {
  top().site.cameras[camera].clock.offset_s = offset_s;
  note_change();
}

void SiteDraft::set_volume(std::optional<Box> volume) {
  top().site.volume = volume;
  note_change();
}

QString SiteDraft::landmark_table() const {
  QString rows;
  for (const Landmark& landmark : landmarks_.points) {
    for (const auto& [id, mark] : landmark.marks) {
      std::string figures;
      for (const std::optional<double> figure : {std::optional(mark.pixel.x), std::optional(mark.pixel.y),
                                                 landmark.place[0], landmark.place[1], landmark.place[2]}) {
        if (!figure)
          throw InputError("Type all of the place of landmark " + in_quotes(landmark.name.toStdString()) +
                           ".");
        figures += number_text(*figure) + ',';
      }
      rows += QString::fromStdString(figures) + csv_cell(names()[index_of(id)]) + ',' +
              csv_cell(landmark.name) + '\n';
    }
  }
  if (rows.isEmpty()) throw InputError("No landmark has been marked yet.");
  return "pixel_x,pixel_y," + axis_headings(landmarks_.geographic).join(',') + ",camera,name\n" + rows;
}

Site SiteDraft::to_calibrate(const QString& method) const {
  Site site = with_settings(given_.site);
  // Or a focal length that fewer landmarks gave would be held.
  for (int i = 0; method == "landmarks" && i < count(); ++i) {
    if (given_.facts[i].lens_from == method) site.cameras[i].focal_px.reset();
  }
  return site;
}

void SiteDraft::take(const CalibrationReport& report) {
  const Site& found = report.site.value();
  const bool motion = report.method == "motion";
  solved_.reset();
  if (motion) solved_ = given_;
  Layer& layer = top();
  const QStringList known = names();
  for (const CameraVerdict& verdict : report.cameras) {
    const qsizetype index = known.indexOf(verdict.camera);
    if (index < 0) continue;
    SiteCamera& camera = layer.site.cameras[index];
    CameraFacts& own = layer.facts[index];
    own.verdict = verdict;
    const auto solved = std::ranges::find(found.cameras, camera.name, &SiteCamera::name);
    const bool is_solved = verdict.solved && solved != found.cameras.end();
    if (is_solved && camera.focal_px != solved->focal_px) own.lens_from = report.method;
    if (is_solved) copy_lens(*solved, camera);
    if (is_solved && motion) camera.clock = solved->clock;
    if (report.method == "board") continue;
    // An earlier pose may be in another frame.
    copy_pose(is_solved ? *solved : SiteCamera{}, camera);
    own.pose_from = is_solved ? report.method : "";
  }
  for (const auto& [first, second, seconds] : report.overlaps) {
    const int a = layer.facts.at(known.indexOf(first)).id, b = layer.facts.at(known.indexOf(second)).id;
    layer.shared_seconds[{a, b}] = layer.shared_seconds[{b, a}] = seconds;
  }
  layer.site.volume = found.volume;
  layer.site.origin = found.origin;
  layer.site.epoch = found.epoch;
  layer.site.zones = found.zones;
  layer.scale_is_arbitrary = report.scale_is_arbitrary;
  layer.notes = report.warnings;
  if (!report.scale_note.isEmpty()) layer.notes.prepend(report.scale_note);
  note_change();
}

void SiteDraft::take(const ImportedSite& imported, const std::vector<int>& cameras) {
  solved_.reset();
  QStringList notes{
      "An imported calibration is taken on trust. To measure it, and to find the clocks, calibrate from "
      "motion."};
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    if (cameras[i] < 0) continue;
    SiteCamera& camera = given_.site.cameras[cameras[i]];
    SiteCamera from = imported.site.cameras[i];
    if (from.size && camera.size && from.size != camera.size) {
      notes.append(QString::fromStdString(scaled_copy_notice(camera.name, *camera.size, *from.size) + "."));
      from = scaled_to(from, *camera.size);
    }
    CameraFacts& own = given_.facts[cameras[i]];
    own.verdict.reset();
    if (from.focal_px) {
      copy_lens(from, camera);
      own.lens_from = "import";
    }
    if (from.position) {
      copy_pose(from, camera);
      own.pose_from = "import";
    }
    if (from.clock != CameraClock{}) camera.clock = from.clock;
    if (camera.fps) camera.images = from.images;
  }
  std::ranges::copy(imported.site.settings, std::back_inserter(given_.site.settings));
  given_.notes = notes;
  note_change();
}

Site SiteDraft::to_save() const {
  Site saved = with_settings(site());
  std::erase_if(saved.cameras, std::not_fn(is_calibrated));
  return saved;
}

void SiteDraft::in_each_layer(const std::function<void(Layer&)>& change) {
  change(given_);
  if (solved_) change(*solved_);
  note_change();
}

Site SiteDraft::with_settings(Site site) const {
  site.settings = changes_from_defaults(load_settings({.preset = preset_}, site.settings));
  return site;
}

void SiteDraft::note_change() {
  survey_.reset();
  worker_.run(
      [this, own = site(), change = ++changes_]() -> FileWorker::Sequel {
        if (change != changes_) return nullptr;
        return [this, change, found = std::make_shared<const RigSurvey>(survey_of(own))] {
          if (change != changes_) return;
          survey_ = found;
          Q_EMIT surveyed();
        };
      },
      [](const std::string&) {});
  Q_EMIT changed();
}

}  // namespace voxwatch::ui
