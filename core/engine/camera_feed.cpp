#include "core/engine/camera_feed.h"

#include "core/engine/node_link.h"
#include "core/profiling/stage.h"
#include "core/tracking/step.h"
#include "kernels/cuda/pictures.h"

namespace voxwatch {

CameraFeed::CameraFeed(int index, const SiteCamera& camera, std::unique_ptr<FrameSource> source,
                       PlacedStage placed, const FeedContext& context, const MotionContext& motion)
    : index_(index),
      geometry_(camera.calibrated()),
      context_(context),
      motion_(motion),
      stage_(std::move(placed.stage)),
      worker_(placed.worker),
      reader_(index, camera, std::move(source), motion.pictures.allocate, context) {
  if (const auto regime = motion.supervisor.regime())
    reader_.set_priority(regime->cameras[index].is_priority);
}

void CameraFeed::process() {
  while (std::optional<QueuedFrame> queued = reader_.take()) {
    const auto regime = motion_.supervisor.regime();
    if (regime) {
      reader_.set_priority(regime->cameras[index_].is_priority);
      notice_outage(queued->frame.source_time_s);
    }
    if (is_given_up(*queued, regime.get())) {
      context_.collator.drop(index_, queued->ticket, &Drops::shed);
      continue;
    }
    update_geometry(queued->frame);
    std::optional<Arrival> arrival = judge(*queued, regime.get());
    const CameraRegime* orders = regime && has_pictures() ? &regime->cameras[index_] : nullptr;
    const bool moves = orders != nullptr && (orders->worker != worker_ || orders->coarseness != coarseness_);
    if (!moves) queued->frame = {};  // its picture goes back to the pool before any wait
    if (arrival) {
      context_.collator.deliver(index_, queued->ticket, std::move(*arrival));
    } else {
      context_.collator.drop(index_, queued->ticket, &Drops::source);
    }
    // Last, as it takes a few frames' time, for which this frame's step need not wait.
    if (moves) follow(orders, queued->frame.picture.view());
  }
}

std::optional<Arrival> CameraFeed::judge(const QueuedFrame& queued, const Regime* regime) {
  if (queued.frame.remote) return judge_at_node(queued);
  if (!has_pictures()) return find_motion(queued, {}, *context_.controls.state());
  return judge_picture(queued, regime != nullptr ? &regime->cameras[index_] : nullptr);
}

std::optional<Arrival> CameraFeed::judge_at_node(const QueuedFrame& queued) {
  RemoteMotion& node = *queued.frame.remote;
  const double time_s = queued.time_s + node.lead_s();
  Guidance guidance = guidance_at(time_s);
  std::optional<Arrival> arrival =
      node.judge(std::move(guidance), crops_wanted(*context_.controls.state(), index_, geometry_, time_s));
  if (arrival) arrival->arrived = queued.arrived;
  return arrival;
}

bool CameraFeed::is_given_up(const QueuedFrame& queued, const Regime* regime) {
  if (regime == nullptr) return false;
  const int times_shed = regime->cameras[index_].times_shed;
  if (std::exchange(times_shed_, times_shed) != times_shed)
    stage_.relearn();  // its background will have aged
  return regime->drops(index_, step_for(queued.time_s, context_.settings.system.target_fps));
}

// The sky of seconds ago would light the whole picture. A camera that is merely slow has no outage.
void CameraFeed::notice_outage(double time_s) {
  constexpr double kOutageS = 2, kOutageFrames = 10;
  const std::optional<double> before_s = std::exchange(last_time_s_, time_s);
  if (!before_s) return;
  const double gap_s = time_s - *before_s;
  if (gap_s > std::max(kOutageS, kOutageFrames * period_s_.value_or(0))) stage_.relearn();
  period_s_.add(gap_s);
}

void CameraFeed::update_geometry(const Frame& frame) {
  const auto controls = context_.controls.state();
  const SiteCamera& camera = controls->site->cameras[index_];
  if (camera.moves() || camera.camera_from_world != geometry_.pose().camera_from_world)
    geometry_ = camera.calibrated_at(frame.source_time_s);
}

// Live, an older outlook is better than a wait.
Guidance CameraFeed::guidance_at(double time_s) {
  const std::int64_t step = step_for(time_s, context_.settings.system.target_fps);
  if (!context_.live) context_.collator.await(step - kOutlookLagSteps);
  const auto outlook = context_.outlooks.for_step(step);
  return outlook ? guidance_for(*outlook, geometry_, time_s) : Guidance{};
}

// Moves the stage to the worker and scale that it should have, as far as the workers allow.
void CameraFeed::follow(const CameraRegime* orders, PictureView frame) {
  Workers& workers = motion_.workers;
  while (true) {
    int worker = orders != nullptr ? orders->worker : worker_;
    if (workers.failed(worker) || workers.full(worker))
      worker = workers.failed(worker_) ? workers.refuge() : worker_;
    const int coarseness = orders != nullptr && !workers.full(worker) ? orders->coarseness : coarseness_;
    if (worker == worker_ && coarseness == coarseness_) return;
    try {
      stage_.move_to(workers.backend(worker), coarseness, frame);
      worker_ = worker;
      coarseness_ = coarseness;
    } catch (const std::runtime_error& error) {
      if (!workers.fill(worker, error.what())) throw;
    }
  }
}

bool CameraFeed::fetch_to_host(Picture& picture) {
  if (!fetched_) fetched_ = allocate_pageable(picture.format.bytes());
  try {
    cuda::download(picture.view(), fetched_.get());
  } catch (const std::runtime_error&) {
    return false;
  }
  picture = {picture.format, fetched_};
  return true;
}

// Where a worker fails, the frame is judged again by the next. Nothing where the frame went down with it.
std::optional<Arrival> CameraFeed::judge_picture(const QueuedFrame& queued, const CameraRegime* orders) {
  Workers& workers = motion_.workers;
  const int rank = orders != nullptr ? orders->rank : 0;
  while (true) {
    stage_.guide(guidance_at(queued.time_s));
    const auto controls = context_.controls.state();
    Picture picture = queued.frame.picture;
    const int cores = WorkGate::cores_for(picture.format);
    if (workers.failed(worker_)) follow(nullptr, picture.view());
    if (picture.on_device && worker_ != 0 && !fetch_to_host(picture)) return std::nullopt;
    const bool on_gpu = workers.facts(worker_).is_gpu;
    if (motion_.pictures.turns && on_gpu && !picture.on_device)
      picture = motion_.pictures.turns->copy_of(picture);
    const Precedence precedence{rank, controls->settings->adaptive.priorities.preemption_enabled};
    stage_.set_precedence(precedence);
    const WorkGate::Pass pass = workers.gate(worker_).enter(precedence, cores);
    try {
      Arrival arrival = find_motion(queued, picture.view(), *controls);
      motion_.supervisor.note_frame(
          index_, {worker_, arrival.motion_ms, milliseconds_between(queued.arrived, WallClock::now())});
      return arrival;
    } catch (const std::runtime_error& error) {
      if (!workers.fail(worker_, error.what())) throw;
    }
  }
}

Arrival CameraFeed::find_motion(const QueuedFrame& queued, PictureView picture,
                                const ControlState& controls) {
  const StageSpan span(Stage::kMotion);
  const WallClock::time_point began = WallClock::now();
  const Frame& frame = queued.frame;
  stage_.retune(controls.settings->motion, controls.site->cameras[index_].masks);
  const auto preview = has_pictures() && context_.previews ? std::make_shared<Preview>() : nullptr;
  auto packet = std::make_shared<const MotionPacket>(
      has_pictures() ? stage_.process(picture, frame.source_time_s, preview.get())
                     : stage_.process(frame.points, frame.source_time_s));
  CloseUps cut = has_pictures() ? close_ups(crops_wanted(controls, index_, geometry_, queued.time_s), picture)
                                : CloseUps{};
  return {std::move(packet), preview, queued.arrived, milliseconds_between(began, WallClock::now()),
          std::move(cut)};
}

}  // namespace voxwatch
