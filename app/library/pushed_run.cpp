#include "app/library/pushed_run.h"

#include <cmath>
#include <format>

#include "core/capture/live_source.h"
#include "core/engine/fitting_settings.h"
#include "core/engine/inputs.h"
#include "core/files/words.h"
#include "core/outlets/reporting_engine.h"

namespace voxwatch::library {
namespace {

constexpr double kEventIntervalS = 0.02;
constexpr double kMostEarlyS = 1;

std::shared_ptr<const Site> site_of(const VoxwatchOptions& options) {
  if (options.site == nullptr) throw InputError("options.site must name a site file");
  Site site = open_site(options.site);
  require_several_cameras(site);
  for (SiteCamera& camera : site.cameras) {
    camera.calibrated();
    camera.source.clear();
    camera.node.clear();
    camera.spare_nodes.clear();
    if (options.live != 0) camera.clock.rate = 1;  // as for any live camera
  }
  return std::make_shared<const Site>(std::move(site));
}

int bits_of(const VoxwatchOptions& options) {
  if (options.bits == 0) return 8;
  if (options.bits >= 8 && options.bits <= 16) return options.bits;
  throw InputError(std::format("options.bits is {}, but must be from 8 to 16", options.bits));
}

Settings settings_of(const VoxwatchOptions& options, const Site& site) {
  SettingsRequest request;
  if (options.preset != nullptr) request.preset = options.preset;
  if (options.config != nullptr) request.config_files.emplace_back(options.config);
  for (const char* const* set = options.settings; set != nullptr && *set != nullptr; ++set)
    request.sets.emplace_back(*set);
  return load_settings(request, site.settings);
}

}  // namespace

PushedRun::PushedRun(const VoxwatchOptions& options)
    : site_(site_of(options)),
      bits_(bits_of(options)),
      callbacks_(options),
      inlet_(*site_, bits_, options.live != 0) {
  for (const SiteCamera& camera : site_->cameras)
    cameras_.push_back({camera.name.c_str(), camera.size->width, camera.size->height});
  const Settings settings = settings_of(options, *site_);
  require_fitting_settings(*site_, settings);

  EngineOptions wanted;
  wanted.on_step = [this](const Snapshot& snapshot) { callbacks_.tell(snapshot); };
  wanted.sources = inlet_.make_sources();
  if (options.record != nullptr && settings.recording.pictures != PictureLevel::kNone)
    wanted.preview_side_px = kRecordedPreviewSidePx;
  const auto* live_source = dynamic_cast<const LiveSource*>(wanted.sources.front().get());
  std::vector<std::string> notices;
  if (settings.network.serve || settings.network.multicast.enabled)
    notices.emplace_back("network.serve and network.multicast.enabled have no effect in the library");
  engine_ = open_reporting_engine(site_, settings, std::move(wanted), notices);
  if (live_source != nullptr) origin_ = live_source->origin();
  if (options.record != nullptr)
    engine_->attach(recorder_.emplace(engine_->description(), options.record, settings.recording).tap());
  engine_->start();
  failure_ = std::async(std::launch::async, &PushedRun::attend, this);
}

PushedRun::~PushedRun() {
  engine_->stop();
  failure_.wait();
}

const VoxwatchCamera* PushedRun::camera(int index) const {
  return index >= 0 && index < std::ssize(cameras_) ? &cameras_[index] : nullptr;
}

double PushedRun::now_s() const {
  return origin_ ? std::chrono::duration<double>(std::chrono::steady_clock::now() - *origin_).count() : 0;
}

const VoxwatchCamera& PushedRun::require_camera(int index) const {
  if (const VoxwatchCamera* found = camera(index)) return *found;
  throw InputError(std::format("there is no camera {}; the site's are 0 to {}", index, cameras_.size() - 1));
}

void PushedRun::require_fit(const VoxwatchFrame& frame) const {
  const VoxwatchCamera& wanted = require_camera(frame.camera);
  const auto refuse = [&](const std::string& cause) {
    throw InputError({"camera " + in_quotes(wanted.name)}, cause);
  };
  if (frame.pixels == nullptr) refuse("the frame has no pixels");
  if (frame.width != wanted.width || frame.height != wanted.height) {
    refuse(std::format("the frame is {} x {}, but its size in the site is [{}, {}]", frame.width,
                       frame.height, wanted.width, wanted.height));
  }
  if (frame.bits < 8 || frame.bits > bits_)
    refuse(std::format("the frame has {} bits, but must have from 8 to options.bits, {}", frame.bits, bits_));
  const int row_bytes = frame.width * (frame.bits > 8 ? 2 : 1);
  if (frame.stride_bytes < row_bytes)
    refuse(std::format("the stride is {} bytes, but a row has {}", frame.stride_bytes, row_bytes));
  if (std::isnan(frame.time_s) || std::abs(frame.time_s) > kMaxTimeS)
    refuse(std::format("the frame's time is {}, but must be within {} s of 0", frame.time_s, kMaxTimeS));
  if (origin_ && frame.time_s > now_s() + kMostEarlyS) {
    refuse(std::format("the frame's time is {:.3f} s, but voxwatch_now() is only {:.3f} s", frame.time_s,
                       now_s()));
  }
}

void PushedRun::push(const VoxwatchFrame& frame) {
  require_fit(frame);
  PictureView picture;
  picture.format = {{frame.width, frame.height}, frame.bits};
  picture.pixels = static_cast<const std::byte*>(frame.pixels);
  picture.stride_bytes = frame.stride_bytes;
  if (!inlet_.push(frame.camera, picture, frame.time_s)) throw std::runtime_error(failure_.get());
}

void PushedRun::end_camera(int index) {
  require_camera(index);
  inlet_.end(index);
}

void PushedRun::finish() {
  for (int index = 0; index < std::ssize(cameras_); ++index) inlet_.end(index);
  if (!failure_.get().empty()) throw std::runtime_error(failure_.get());
}

std::string PushedRun::attend() {
  std::string failure;
  // A camera's fault ends the run too: its frames would no longer be taken, and a push would wait for ever.
  const auto fail = [&](const std::string& cause) {
    if (failure.empty()) failure = cause;
    engine_->stop();
  };
  for (bool done = false; !done;) {
    done = engine_->wait(kEventIntervalS);
    for (const Event& event : engine_->take_events()) {
      if (event.is_fault()) fail(event.text);
      try {
        callbacks_.tell(event);
      } catch (const std::exception& error) {
        fail(error.what());
      }
    }
  }
  inlet_.close();
  if (!recorder_) return failure;
  recorder_->stop();
  while (!recorder_->wait(1)) {
  }
  const std::string cause = recorder_->status().cause;
  return failure.empty() && !cause.empty() ? "the recording is not whole. " + cause : failure;
}

}  // namespace voxwatch::library
