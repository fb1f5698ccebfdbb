#include "core/raw/inlet_source.h"

#include <format>

#include "core/capture/live_source.h"
#include "core/files/words.h"
#include "core/raw/inlet.h"
#include "core/site/scaled_camera.h"

namespace voxwatch::raw {
namespace {

class GrabbedFile final : public FrameSource {
 public:
  explicit GrabbedFile(std::shared_ptr<Inlet> inlet) : inlet_(std::move(inlet)), info_(inlet_->settle()) {
    const SiteCamera& camera = inlet_->camera();
    if (info_.format && camera.size && info_.format->size != *camera.size)
      notice(scaled_copy_notice("camera " + in_quotes(camera.name), info_.format->size, *camera.size));
  }

  const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next(PicturePool* pool) override {
    std::optional<Frame> frame;
    while (!frame && !interrupted() && !inlet_->ended()) {
      frame = inlet_->take(*pool);
      for (std::string& text : inlet_->take_notices()) notice(std::move(text));
    }
    return frame;
  }

 private:
  std::shared_ptr<Inlet> inlet_;
  SourceInfo info_;
};

class GrabbedCamera final : public LiveSource {
 public:
  explicit GrabbedCamera(std::shared_ptr<Inlet> inlet) : inlet_(std::move(inlet)), info_(inlet_->settle()) {}

  const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next(PicturePool* pool) override {
    if (interrupted()) return std::nullopt;
    inlet_->set_idle(idle());
    std::optional<Frame> frame = inlet_->take(*pool);
    for (std::string& text : inlet_->take_notices()) notice(std::move(text));
    if (!frame || !is_credible(frame->source_time_s)) return std::nullopt;
    frame->source_time_s -= seconds_of(origin());
    if (frame->source_time_s < 0) return std::nullopt;
    if (frame->source_time_s <= last_time_s_) {
      ++frames_lost_;
      return std::nullopt;
    }
    last_time_s_ = frame->source_time_s;
    return frame;
  }

  Link link() const override {
    Link link = inlet_->link();
    link.frames_lost += frames_lost_;
    if (link.trouble.empty() && from_future_) {
      link.trouble = kFromFuture;
      link.unfit = true;
    }
    return link;
  }

 private:
  static constexpr const char* kFromFuture =
      "its grabber dates its frames in the future. Where network.ptp is set, see that PTP runs";

  static double seconds_of(Instant instant) {
    return std::chrono::duration<double>(instant.time_since_epoch()).count();
  }

  bool is_credible(double steady_time_s) {
    constexpr double kMostAheadS = 0.5;
    const bool ahead = steady_time_s > seconds_of(Clock::now()) + kMostAheadS;
    if (!from_future_.exchange(ahead) && ahead)
      notice(std::format("camera {} is left out: {}", in_quotes(inlet_->camera().name), kFromFuture));
    if (ahead) ++frames_lost_;
    return !ahead;
  }

  std::shared_ptr<Inlet> inlet_;
  SourceInfo info_;
  double last_time_s_ = -1;
  std::atomic<std::int64_t> frames_lost_ = 0;
  std::atomic<bool> from_future_ = false;
};

}  // namespace

std::unique_ptr<FrameSource> source_of(std::shared_ptr<Inlet> inlet) {
  if (inlet->live()) return std::make_unique<GrabbedCamera>(std::move(inlet));
  return std::make_unique<GrabbedFile>(std::move(inlet));
}

InputError no_pictures_error(const SiteCamera& camera) {
  return {camera.source_place, "camera " + in_quotes(camera.name) +
                                   " is a table of detections, and a grabber sends only pictures. Take " +
                                   in_quotes(camera.node) + " out of network.raw.nodes"};
}

}  // namespace voxwatch::raw
