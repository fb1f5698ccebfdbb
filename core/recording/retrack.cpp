#include "core/recording/retrack.h"

#include <algorithm>
#include <format>
#include <tuple>

#include "core/engine/local_engine.h"
#include "core/files/spelling.h"
#include "core/files/words.h"
#include "core/recording/checkpoints.h"
#include "core/recording/schema.h"
#include "core/recording/shortfall.h"
#include "core/recording/step_codec.h"
#include "core/recording/step_sorter.h"
#include "core/recording/stored_source.h"
#include "core/settings/knobs.h"
#include "core/site/scaled_camera.h"
#include "core/tracking/fusion.h"

namespace voxwatch {
namespace {

using StepSink = std::function<void(const FusionResult&)>;

constexpr double kLeadInS = 3;
constexpr double kSameTimeS = 1e-6;

// The back ends agree to the bit, so the recorded machine need not be this one.
Settings for_this_machine(Settings settings) {
  const Settings defaults;
  settings.system.backend = defaults.system.backend;
  settings.gpu = defaults.gpu;
  settings.cpu_threads = defaults.cpu_threads;
  settings.placement = defaults.placement;
  settings.decoder = defaults.decoder;
  settings.profiling = defaults.profiling;
  return settings;
}

// Pictures whose pixels are not square were recorded at their stored size, with the lens stretched to fit.
bool was_stretched(const SiteCamera& camera, const SiteCamera& recorded) {
  const auto stretch = [](const SiteCamera& one) {
    const Vec2 focal_px = one.calibrated().lens().focal_px;
    return focal_px.x / focal_px.y;
  };
  return std::abs(stretch(scaled_to(camera, recorded.calibrated().size())) / stretch(recorded) - 1) < 0.02;
}

// With its cameras in the recorded order.
std::shared_ptr<const Site> matched_site(const Site& wanted, const Site& recorded,
                                         std::vector<std::string>& notices) {
  auto site = std::make_shared<Site>(wanted);
  site->cameras.clear();
  for (const SiteCamera& was : recorded.cameras) {
    const auto camera = find_named(wanted.cameras, was.name);
    if (camera == wanted.cameras.end())
      throw InputError(Place{wanted.file},
                       std::format("has no camera {}, which the recording has", in_quotes(was.name)));
    const PictureSize size = was.calibrated().size();
    if (!is_scaled_copy(camera->calibrated().size(), size) && !was_stretched(*camera, was)) {
      throw InputError(camera->place, std::format("camera {} was recorded with the size [{}, {}]",
                                                  in_quotes(was.name), size.width, size.height));
    }
    if (camera->size != size) {
      notices.push_back(
          std::format("camera {} was recorded at {} x {}, which is taken for a scaled copy of its size in {}",
                      in_quotes(was.name), size.width, size.height, wanted.file.string()));
    }
    site->cameras.push_back(scaled_to(*camera, size));
  }
  for (const SiteCamera& camera : wanted.cameras) {
    if (find_named(recorded.cameras, camera.name) != recorded.cameras.end()) continue;
    throw InputError(camera.place, std::format("the recording has no camera {}", in_quotes(camera.name)));
  }
  return site;
}

bool same_calibration(const Site& one, const Site& other) {
  const auto same = [](const SiteCamera& a, const SiteCamera& b) {
    const auto parts = [](const SiteCamera& c) {
      return std::tie(c.focal_px, c.centre_px, c.distortion, c.lens_extras, c.position, c.camera_from_world,
                      c.clock);
    };
    const auto pose_parts = [](const TimedPose& p) {
      return std::tie(p.source_time_s, p.pose.position, p.pose.camera_from_world, p.focal_px);
    };
    return parts(a) == parts(b) && std::ranges::equal(a.poses, b.poses, {}, pose_parts, pose_parts);
  };
  return std::ranges::equal(one.cameras, other.cameras, same) && watched_volume(one) == watched_volume(other);
}

// The first that differs, of the knobs whose keys begin with one of these.
std::string differing_knob(const Settings& one, const Settings& other,
                           std::initializer_list<std::string_view> beginnings) {
  for (const Knob& knob : knobs()) {
    const auto begins = [&](std::string_view beginning) { return knob.key.starts_with(beginning); };
    if (std::ranges::any_of(beginnings, begins) && knob.differs(one, other)) return std::string(knob.key);
  }
  return "";
}

class Retracker {
 public:
  Retracker(const std::filesystem::path& folder, const Retracking& request, const StepSink& on_step,
            std::stop_token stop)
      : recording_(folder),
        request_(request),
        on_step_(on_step),
        stop_(std::move(stop)),
        read_{request.span.from_s - kLeadInS, request.span.until_s + kSameTimeS},
        first_(recording_.first_step_in(read_)),
        // A run's fusion is made with what the run was opened with, even if that changes before its first
        // step.
        opening_(recording_.revision(first_ && first_->serial > 0 ? first_->revision : 1)),
        site_(request.site ? matched_site(*request.site, *opening_.site, report_.notices) : opening_.site),
        settings_(tuned(opening_)),
        shortfall_(recording_, request.span) {
    if (settings_.carving.min_cameras > std::ssize(site_->cameras)) {
      throw InputError(std::format("carving.min_cameras is {}, but the recording has only {} cameras",
                                   settings_.carving.min_cameras, site_->cameras.size()));
    }
  }

  RetrackReport run() {
    if (!first_) {
      if (!recording_.damage().empty()) recording_.stored_part_of(request_.span);  // which throws
    } else if (const std::string key = changed_motion_knob(); !key.empty()) {
      from_pictures(key);
    } else {
      from_motion();
    }
    report_.cancelled = stop_.stop_requested();
    report_.damaged_steps = shortfall_.damaged_steps();
    const std::vector<std::string> losses = shortfall_.sentences();
    report_.notices.insert(report_.notices.begin(), losses.begin(), losses.end());
    return report_;
  }

 private:
  Settings tuned(const Revision& revision) const {
    const Settings recorded = for_this_machine(revision.settings);
    return request_.tune ? request_.tune(recorded) : recorded;
  }

  std::string changed_motion_knob() const {
    bool has_pictures = false;
    for (int camera = 0; camera < std::ssize(site_->cameras); ++camera)
      has_pictures = has_pictures || recording_.gave_pictures(camera);
    if (!has_pictures || !request_.tune) return "";
    std::vector<StepRecord> steps = recording_.changes(read_);
    steps.push_back(*first_);
    for (const StepRecord& step : steps) {
      const Revision revision = recording_.revision(step.revision);
      std::string key = differing_knob(tuned(revision), revision.settings, {"motion.", "faint.enabled"});
      if (!key.empty()) return key;
    }
    return "";
  }

  void give(const FusionResult& result) {
    if (result.time_s < request_.span.from_s - kSameTimeS || result.time_s > read_.until_s) return;
    ++report_.steps;
    on_step_(result);
  }

  void tell_of_fresh_start(const StepRecord& step, const std::string& cause) {
    report_.afresh = true;
    report_.notices.push_back(std::format(
        "at {:.2f} s tracking goes on without what it had learnt, as {}; so its tracks take a moment "
        "to appear, and have other ids",
        step.time_s, cause));
  }

  // Why what was learnt by that step does not hold for this replay; empty where it does.
  std::string misfit_at(const StepRecord& step) const {
    const Revision then = recording_.revision(step.revision);
    if (request_.site && !(same_calibration(*site_, *then.site) && same_calibration(*site_, *opening_.site)))
      return "the calibration or the volume is another";
    const std::string key =
        differing_knob(settings_, then.settings,
                       {"system.target_fps", "objects.model", "faint.enabled", "tracking.refine_aim"});
    return key.empty() ? "" : key + " is another";
  }

  // Fusion must have that step's site and settings.
  bool resume(Fusion& fusion, const StepRecord& step) {
    LoadedCheckpoint loaded{.lack = misfit_at(step)};
    if (loaded.lack.empty()) loaded = load_checkpoint(recording_, step.number);
    try {
      if (loaded.checkpoint) fusion.restore(*loaded.checkpoint);
    } catch (const UnfitCheckpoint&) {
      loaded.lack = "its checkpoint is of another build";
    }
    if (!loaded.lack.empty()) tell_of_fresh_start(step, loaded.lack);
    return loaded.lack.empty();
  }

  // The last step, up to the first that is wanted, from which the recorded tracks would follow.
  StepRecord starting_step() const {
    if (first_->serial == 0) return *first_;
    const std::optional<std::int64_t> number = checkpoint_until(recording_, first_->number);
    const StepRecord step =
        (number ? recording_.step_after(*number - 1) : recording_.first_step_in({})).value_or(*first_);
    const bool near = first_->time_s - step.time_s <= kLongestCheckpointIntervalS;
    return near && (step.serial == 0 || (step.number == number && misfit_at(step).empty())) ? step : *first_;
  }

  // Whether fusion would have left out the same steps.
  bool runs_as_recorded(const Revision& revision) const {
    return !request_.site &&
           differing_knob(tuned(revision), revision.settings,
                          {"system.target_fps", "faint.", "carving.", "objects.", "tracking."})
               .empty();
  }

  // The run's first step has no checkpoint. Where its row is damaged, that is all that marks it.
  bool begins_run(const StepRecord& step) const {
    return step.serial == 0 || (is_salvaged(step) && !checkpoint_until(recording_, step.number) &&
                                !recording_.step_before(step.number));
  }

  void from_motion() {
    const std::unique_ptr<Backend> backend = open_backend(settings_);
    report_.backend = backend->name();
    Fusion fusion(*site_, watched_volume(*site_), settings_, *backend);
    fusion.keep_evidence(request_.evidence);
    StepSorter sorter(*opening_.site, opening_.settings.system.target_fps, *site_,
                      settings_.system.target_fps);
    std::int64_t revision = opening_.id;
    bool as_recorded = runs_as_recorded(opening_);
    std::optional<StepRecord> before;
    for (std::optional step = starting_step();
         step && step->time_s <= read_.until_s && !stop_.stop_requested();
         before = std::exchange(step, recording_.step_after(step->number))) {
      if (std::exchange(revision, step->revision) != step->revision) {
        const Revision now = recording_.revision(revision);
        fusion.retune(request_.site ? *site_ : *now.site, with_live_knobs(settings_, tuned(now)));
        as_recorded = as_recorded && runs_as_recorded(now);
      }
      const bool listed_both = before && !is_salvaged(*before) && !is_salvaged(*step);
      if (!before) {
        if (!begins_run(*step)) resume(fusion, *step);
      } else if (listed_both && before->serial + 1 != step->serial) {
        // Other tracks than the recorded ones would clash with the checkpoint's ids.
        if (!report_.differs_from_s && misfit_at(*step).empty() && resume(fusion, *step))
          last_step_ = step->number - 1;
      } else if (listed_both && as_recorded && last_step_ == before->number) {
        last_step_ = step->number - 1;  // the run left out any steps between, and so must this
      }
      std::optional<StepMotion> motion = recording_.motion_at(step->number);
      shortfall_.pass(*step, motion.has_value());
      if (!motion) continue;
      for (const Step& sorted : sorter.take(std::move(motion->step))) advance(fusion, sorted);
    }
    for (const Step& sorted : sorter.rest()) advance(fusion, sorted);
    if (shortfall_.lost_all() && !stop_.stop_requested()) {
      throw InputError(
          Place{recording_.folder()},
          "is damaged: none of the motion can be read. 'voxwatch export' may still give its tracks");
    }
  }

  // Tracks coast through steps that are not stored, as they would through steps with no frame.
  void advance(Fusion& fusion, const Step& step) {
    for (; last_step_ && *last_step_ + 1 < step.number && !fusion.idle(); ++*last_step_)
      run_step(fusion, Step{*last_step_ + 1});
    run_step(fusion, step);
    last_step_ = step.number;
  }

  void run_step(Fusion& fusion, const Step& step) {
    const FusionResult result = fusion.advance(step);
    if (!report_.differs_from_s) compare(step.number, result);
    give(result);
  }

  void compare(std::int64_t number, const FusionResult& result) {
    const std::optional<FusionResult> stored = recording_.tracks_at(number);
    if (!stored && recording_.step_after(number - 1).value_or(StepRecord{number + 1}).number == number) {
      ++report_.uncompared_steps;
    } else if (stored ? encode_points(stored->tracks) != encode_points(result.tracks)
                      : !result.tracks.empty()) {
      report_.differs_from_s = result.time_s;
    }
  }

  std::unique_ptr<FrameSource> source_of(int camera, const std::string& key) const {
    if (!recording_.gave_pictures(camera)) return open_stored_points(recording_.folder(), camera, read_);
    if (auto source = open_stored_pictures(recording_.folder(), camera, read_)) return source;
    const PictureLevel level = recording_.facts().pictures;
    throw InputError(
        Place{recording_.folder()},
        std::format(
            "{} acts on the pictures, and {}", key,
            level < PictureLevel::kClips
                ? std::format("this recording has only their motion: recording.pictures was '{}', not "
                              "'clips' or 'everything'",
                              word_in(kPictureLevelWords, level))
                : std::format("camera {} has none stored{}", in_quotes(site_->cameras[camera].name),
                              request_.span == TimeSpan{} ? "" : " in this span")));
  }

  void from_pictures(const std::string& key) {
    report_.from_pictures = true;
    if (first_->serial > 0) tell_of_fresh_start(*first_, "the cameras' backgrounds are not stored");
    EngineOptions options{.evidence = request_.evidence};
    options.on_step = [&](const Snapshot& snapshot) { give(snapshot.fusion); };
    for (int camera = 0; camera < std::ssize(site_->cameras); ++camera)
      options.sources.push_back(source_of(camera, key));
    if (recording_.facts().pictures == PictureLevel::kClips)
      report_.notices.emplace_back("only the clips round the recorded tracks have pictures to be tracked");
    for (const StepRecord& change : recording_.changes(read_)) {
      if (change.number == first_->number) continue;
      report_.notices.push_back(
          std::format("the changes of site and settings from {:.2f} s on are not repeated "
                      "when tracking from pictures",
                      change.time_s));
      break;
    }
    const Revision first = recording_.revision(first_->revision);
    const auto engine = open_engine(request_.site ? site_ : first.site, tuned(first), std::move(options));
    report_.backend = engine->description().backend;
    engine->start();
    while (!engine->wait(0.02)) {
      if (stop_.stop_requested()) engine->stop();
    }
    for (Event& event : engine->take_events()) {
      if (event.kind == EventKind::kFault) throw std::runtime_error(event.text);
      if (event.kind != EventKind::kAlert) report_.notices.push_back(std::move(event.text));
    }
  }

  RetrackReport report_;
  Recording recording_;
  const Retracking& request_;
  const StepSink& on_step_;
  std::stop_token stop_;
  TimeSpan read_;
  std::optional<StepRecord> first_;
  Revision opening_;
  std::shared_ptr<const Site> site_;
  Settings settings_;
  Shortfall shortfall_;
  std::optional<std::int64_t> last_step_;
};

}  // namespace

Retuning tuning_between(const Settings& shown, const Settings& wanted) {
  return [shown, wanted](const Settings& recorded) {
    Settings settings = recorded;
    for (const Knob& knob : knobs()) {
      if (knob.differs(shown, wanted)) knob.copy(wanted, settings);
    }
    return settings;
  };
}

RetrackReport track_again(const std::filesystem::path& recording, const Retracking& request,
                          const StepSink& on_step, const std::stop_token& stop) {
  return Retracker(recording, request, on_step, stop).run();
}

}  // namespace voxwatch
