#include "core/engine/local_engine.h"

#include <algorithm>
#include <limits>
#include <thread>

#include "core/compute/placement.h"
#include "core/engine/camera_feed.h"
#include "core/engine/fitted_site.h"
#include "core/engine/fitting_settings.h"
#include "core/engine/inputs.h"
#include "core/engine/live_time.h"
#include "core/engine/node_link.h"
#include "core/engine/run_monitor.h"
#include "core/engine/run_tap.h"
#include "core/engine/snapshot_maker.h"
#include "core/profiling/profile.h"
#include "core/settings/knobs.h"

namespace voxwatch {
namespace {

using Sources = std::vector<std::unique_ptr<FrameSource>>;

// Times that are meant to be equal seldom are, to the last bit.
constexpr double kSameTimeS = 1e-6;

Sources sources_of(const Site& site, const Settings& settings, const EngineOptions& options) {
  require_trackable(site);
  require_fitting_settings(site, settings);
  std::vector<SiteCamera> here = site.cameras;
  if (options.nodes) std::erase_if(here, [](const SiteCamera& camera) { return !camera.node.empty(); });
  const std::ptrdiff_t count = std::max<std::ptrdiff_t>(std::ssize(here), 1);
  Sources opened =
      open_sources(here, decoding_for(settings, *options.backends.front(), count), &settings.live);
  if (!options.nodes) return opened;
  Sources sources = options.nodes->open(options.live, options.keep_waiting);
  auto next = opened.begin();
  for (auto& source : sources) {
    if (!source) source = std::move(*next++);
  }
  return sources;
}

EngineDescription describe(std::shared_ptr<const Site> site, const Settings& settings, const Backend& backend,
                           const EngineOptions& options) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  double first_s = kEndless;
  double last_s = -kEndless;
  for (std::size_t i = 0; i < options.sources.size(); ++i) {
    const CameraClock& clock = site->cameras[i].clock;
    const SourceInfo& info = options.sources[i]->info();
    first_s = std::min(first_s, clock.frame_time_s(info.first_time_s));
    last_s = std::max(last_s, clock.frame_time_s(info.last_time_s.value_or(kEndless)));
  }
  last_s = std::min(last_s, first_s + options.duration_s.value_or(kEndless));
  const Box volume = watched_volume(*site);
  return {std::move(site),
          settings,
          volume,
          backend.name(),
          backend.detail(),
          first_s,
          last_s < kEndless ? std::optional(last_s) : std::nullopt};
}

class LocalEngine final : public Engine {
 public:
  LocalEngine(std::shared_ptr<const Site> site, const Settings& settings, EngineOptions options,
              Placement placement)
      : options_(std::move(options)),
        workers_(options_.backends, settings, options_.live, events_),
        placement_(std::move(placement)),
        description_(describe(std::move(site), settings, workers_.backend(0), options_)),
        controls_(settings, description_.site),
        clock_(options_.live, camera_origin(options_)),
        collator_(static_cast<int>(options_.sources.size()), settings.ring_capacity),
        maker_(description_, workers_.for_fusion(), options_.voxels, controls_, events_),
        supervisor_(options_.sources, options_.live, workers_, controls_, events_),
        monitor_(description_, controls_, options_.live, options_.sources) {
    maker_.keep_evidence(options_.evidence);
    if (options_.live) collator_.close_steps_at(deadlines_for(description_, options_, clock_));
    make_feeds();
    if (settings.profiling.enabled) start_trace(settings.profiling.output_dir);
  }

  ~LocalEngine() override {
    halt(EngineState::kStopped);
    threads_.clear();
    options_.profile->end_trace();
  }

  const EngineDescription& description() const override { return description_; }

  void start() override {
    const std::scoped_lock lock(mutex_);
    if (state_ != EngineState::kReady) return;
    state_ = EngineState::kRunning;
    started_ = WallClock::now();
    clock_.start(description_.first_time_s);
    monitor_.set_running(true);
    if (options_.nodes) options_.nodes->begin(feed_context(), options_.preview_side_px);
    if (options_.live) threads_.emplace_back([this] { guarded([&] { monitor_.watch(); }); });
    for (std::size_t i = 0; i < feeds_.size(); ++i) {
      CameraFeed* feed = feeds_[i].get();
      const std::string& camera = description_.site->cameras[i].name;
      const std::string queue = "frames of " + camera;
      threads_.emplace_back([=, this] { run_as("read " + camera, queue, [&] { feed->read(); }); });
      threads_.emplace_back([=, this] { run_as("motion " + camera, queue, [&] { feed->process(); }); });
    }
    threads_.emplace_back([this] {
      run_as("fusion", "frames of later steps", [&] { fuse(); });
      const std::scoped_lock guard(mutex_);
      finish();
    });
  }

  void set_paused(bool paused) override {
    const std::scoped_lock lock(mutex_);
    if (state_ != EngineState::kRunning && state_ != EngineState::kPaused) return;
    state_ = paused ? EngineState::kPaused : EngineState::kRunning;
    clock_.set_paused(paused);
    monitor_.set_running(!paused);
  }

  void stop() override { halt(EngineState::kStopped); }

  bool wait(double timeout_s) override {
    std::unique_lock lock(mutex_);
    return finished_.wait_for(lock, std::chrono::duration<double>(std::min(timeout_s, 1e9)),
                              [&] { return done_; });
  }

  void retune(const Settings& settings) override {
    const auto next = std::make_shared<const Settings>(with_live_knobs(description_.settings, settings));
    controls_.change([&](ControlState& state) { state.settings = next; });
  }

  void revise(std::shared_ptr<const Site> site) override {
    if (!std::ranges::equal(site->cameras, description_.site->cameras, {}, &SiteCamera::name,
                            &SiteCamera::name)) {
      throw std::invalid_argument("a running site cannot change its cameras");
    }
    if (clock_.follows_wall()) site = in_camera_time(*site, description_.site->epoch);
    controls_.change([&](ControlState& state) { state.site = std::move(site); });
  }

  void inspect(const Inspection& inspection) override {
    controls_.change([&](ControlState& state) { state.inspection = inspection; });
  }

  void attach(std::shared_ptr<RunTap> tap) override {
    if (tap) tap->begin(options_.live);
    monitor_.attach(tap);
    controls_.change([&](ControlState& state) { state.tap = std::move(tap); });
  }

  SystemLoad load() const override { return monitor_.load(); }

  Tuning tuning() const override {
    const auto controls = controls_.state();
    return {controls->settings, controls->site};
  }

  std::shared_ptr<const NetworkStatus> network() const override {
    return options_.nodes ? options_.nodes->status() : nullptr;
  }

  EngineState state() const override {
    const std::scoped_lock lock(mutex_);
    return state_;
  }

  std::shared_ptr<const Snapshot> newest() const override {
    const std::scoped_lock lock(mutex_);
    return newest_;
  }

  std::vector<Event> take_events() override {
    std::vector<Event> events = events_.take();
    monitor_.take_events_into(events);
    return events;
  }

 private:
  FeedContext feed_context() {
    const double duration_s = options_.duration_s.value_or(std::numeric_limits<double>::infinity());
    return {collator_,
            clock_,
            events_,
            controls_,
            outlooks_,
            feed_settings_,
            options_.live,
            description_.first_time_s + duration_s - kSameTimeS,
            options_.preview_side_px > 0};
  }

  void make_feeds() {
    const std::vector<SiteCamera>& cameras = description_.site->cameras;
    std::vector<MotionCamera> motion_cameras;
    motion_cameras.reserve(cameras.size());
    for (std::size_t i = 0; i < cameras.size(); ++i) {
      motion_cameras.push_back({cameras[i].name, options_.sources[i]->info().format, cameras[i].masks});
    }
    std::vector<PlacedStage> stages =
        workers_.make_stages(description_.settings.motion, motion_cameras, options_.preview_side_px);
    pictures_ = budget_for(options_.sources, description_.settings, workers_.backend(0));
    feed_settings_ = description_.settings;
    feed_settings_.ring_capacity = pictures_.ring_capacity;
    for (int i = 0; i < std::ssize(cameras); ++i) {
      feeds_.push_back(std::make_unique<CameraFeed>(i, cameras[i], std::move(options_.sources[i]),
                                                    std::move(stages[i]), feed_context(),
                                                    MotionContext{workers_, supervisor_, pictures_}));
    }
  }

  template <class Work>
  void guarded(Work work) {
    try {
      work();
    } catch (const std::exception& error) {
      halt(EngineState::kFailed, error.what());
    }
  }

  template <class Work>
  void run_as(const std::string& name, const std::string& queue, Work work) {
    guarded([&] {
      const auto seat = placement_.place_this_thread();
      const ProfiledThread profiled(*options_.profile, name, queue);
      work();
    });
  }

  void start_trace(const std::filesystem::path& folder) {
    const auto tell = [this](const std::string& text) { events_.add(EventKind::kNotice, text); };
    auto trace = std::make_unique<TraceFile>(folder, tell);
    tell("profiling is on; the trace goes to " + trace->path().string());
    options_.profile->trace_to(std::move(trace));
  }

  void fuse() {
    const double steps_per_s = description_.settings.system.target_fps;
    while (const auto step = collator_.take(maker_.idle())) {
      // Live, time passes for the operator even where no camera has a frame.
      if (step->arrivals.empty() && !clock_.wait_until(static_cast<double>(step->number) / steps_per_s))
        return;
      std::shared_ptr<Snapshot> made = maker_.make(*step, started_);
      supervisor_.add_step(*made, monitor_.load().gpu_percent);
      std::shared_ptr<const Snapshot> snapshot = std::move(made);
      const StageSpan span(Stage::kPublish);
      outlooks_.post(step->number, maker_.outlook());
      maker_.tap(*snapshot, monitor_.load());
      monitor_.add_step(snapshot);
      if (options_.on_step) options_.on_step(*snapshot);
      const std::scoped_lock lock(mutex_);
      newest_.swap(snapshot);
    }
  }

  // Of several faults only the first is told: the others follow from it.
  void halt(EngineState outcome, const char* fault = nullptr) {
    const std::scoped_lock lock(mutex_);
    if (done_ || outcome_ == EngineState::kFailed) return;
    if (fault != nullptr) events_.add(EventKind::kFault, fault);
    outcome_ = outcome;
    clock_.stop();
    collator_.stop();
    monitor_.stop();
    for (const auto& feed : feeds_) feed->stop();
    if (state_ == EngineState::kReady) finish();
  }

  void finish() {
    monitor_.stop();
    if (options_.nodes) options_.nodes->end();
    state_ = outcome_;
    done_ = true;
    finished_.notify_all();
  }

  EngineOptions options_;
  EventLog events_;
  Workers workers_;
  Placement placement_;
  EngineDescription description_;
  Controls controls_;
  OutlookBoard outlooks_;
  PlayClock clock_;
  Collator collator_;
  SnapshotMaker maker_;
  Supervisor supervisor_;
  RunMonitor monitor_;
  PictureBudget pictures_;
  Settings feed_settings_;  // with the queues that the budget allows
  std::vector<std::unique_ptr<CameraFeed>> feeds_;
  WallClock::time_point started_;

  mutable std::mutex mutex_;
  std::condition_variable finished_;
  EngineState state_ = EngineState::kReady;
  EngineState outcome_ = EngineState::kFinished;
  bool done_ = false;
  std::shared_ptr<const Snapshot> newest_;
  std::vector<std::jthread> threads_;
};

}  // namespace

std::unique_ptr<Engine> open_engine(std::shared_ptr<const Site> site, const Settings& settings,
                                    EngineOptions options) {
  if (has_live_source(*site, options)) options.live = true;
  if (options.backends.empty()) options.backends = open_backends(settings, options.live);
  // The decoders' threads and the pools' pages take their places from this thread.
  const Placement placement(settings);
  const auto seat = placement.place_this_thread();
  if (!options.profile) options.profile = std::make_shared<Profile>();
  if (options.sources.empty()) options.sources = sources_of(*site, settings, options);
  if (options.sources.size() != site->cameras.size())
    throw std::invalid_argument("each camera needs one source");
  site = fitted_to(std::move(site), options.sources);
  begin_camera_time(site, options);
  return std::make_unique<LocalEngine>(std::move(site), settings, std::move(options), placement);
}

}  // namespace voxwatch
