#include "core/remote/track_stream.h"

#include <utility>

#include "core/remote/ticker.h"

namespace voxwatch::remote {

TrackSender::TrackSender(std::vector<std::shared_ptr<Session>> sessions, std::uint64_t run)
    : sessions_(std::move(sessions)), run_(run) {
  for (const auto& session : sessions_)
    outboxes_.push_back(session->outbox(key_of(kShowKey, kTracksSubject), Urgency::kMotionAndTracks));
}

TrackSender::~TrackSender() {
  ticker_ = {};
  send_state(true);
}

void TrackSender::send(const Snapshot& snapshot) {
  Tracks tracks{run_, false, snapshot.step + 1, snapshot.fusion.time_s};
  tracks.tracks.reserve(snapshot.fusion.tracks.size());
  for (const TrackPoint& track : snapshot.fusion.tracks) {
    tracks.tracks.push_back({track.id, track.position, track.velocity, track.covariance, track.extent_m,
                             track.cameras, track.measured});
  }
  const Message message = pack(tracks);
  const std::scoped_lock lock(mutex_);
  steps_ = tracks.steps;
  for (const auto& outbox : outboxes_) outbox->send(message);
}

void TrackSender::follow(std::function<bool()> has_ended) {
  ticker_ = every(2 * kBeatInterval, [this, has_ended = std::move(has_ended)] { send_state(has_ended()); });
}

void TrackSender::send_state(bool ended) {
  const std::scoped_lock lock(mutex_);
  for (const auto& outbox : outboxes_) outbox->send(pack(Tracks{run_, ended, steps_}));
}

TrackReceiver::TrackReceiver(std::shared_ptr<Session> session) : session_(std::move(session)) {
  Listener listener;
  listener.take = [this](std::string_view, const Message& message) { hear(unpack_tracks(message)); };
  subscription_ = session_->subscribe(key_of(kShowKey, kTracksSubject), std::move(listener));
}

TrackReceiver::Yield TrackReceiver::take() {
  const std::scoped_lock lock(mutex_);
  if (yield_.reception == Reception::kHeard && Clock::now() - heard_ > kSilence)
    yield_.reception = Reception::kSilent;
  waiting_tracks_ = 0;
  return {yield_.reception, std::exchange(yield_.steps, {}), yield_.missed};
}

void TrackReceiver::hear(Tracks tracks) {
  constexpr std::size_t kMostWaiting = 1'000'000;
  const Clock::time_point now = Clock::now();
  const std::int64_t earlier_steps = tracks.steps - (tracks.time_s ? 1 : 0);
  const std::scoped_lock lock(mutex_);
  if (yield_.reception > Reception::kSilent) return;
  if (run_ == 0) {
    run_ = tracks.run;
    steps_ = earlier_steps;
  }
  if (tracks.run != run_) {
    if (now - heard_ > kSilence) yield_.reception = Reception::kSuperseded;
    return;
  }
  heard_ = now;
  if (earlier_steps < steps_) return;  // a datagram may come twice, or late
  yield_.reception = tracks.ended ? Reception::kEnded : Reception::kHeard;
  yield_.missed += earlier_steps - steps_;
  steps_ = tracks.steps;
  if (!tracks.time_s) return;
  if (waiting_tracks_ > kMostWaiting) {
    ++yield_.missed;
    return;
  }
  waiting_tracks_ += tracks.tracks.size() + 1;
  yield_.steps.push_back({*tracks.time_s, std::move(tracks.tracks)});
}

}  // namespace voxwatch::remote
