#include "core/raw/inlet.h"

#include <format>

#include "core/capture/format_text.h"
#include "core/files/words.h"
#include "core/site/scaled_camera.h"
#include "core/site/source_address.h"

namespace voxwatch::raw {
namespace {

constexpr milliseconds kMoment{50};
constexpr milliseconds kPingPeriod{100};
constexpr std::size_t kMostNotices = 100;
// A link slower than 10 Mbit/s cannot be told from one that is cut.
constexpr std::size_t kLeastBytesPerMs = 1250;

}  // namespace

Inlet::Inlet(SiteCamera camera, bool ptp)
    : camera_(std::move(camera)),
      title_("grabber " + in_quotes(camera_.node)),
      live_(is_live_source(camera_.source)),
      ptp_(ptp),
      link_{.trouble = title_ + " has not connected"},
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

std::string Inlet::misfit_of(const Hello& hello) const {
  if (hello.live != live_) {
    return live_ ? "reads a file, where the engine's site has a live camera"
                 : "reads a live camera, where the engine's site has a file";
  }
  // A run may begin before a live camera's grabber has come, so that one must scale its pictures itself.
  const PictureSize size = hello.format.size;
  if (camera_.size && (live_ ? size != *camera_.size : !is_scaled_copy(size, *camera_.size))) {
    return std::format("has pictures of {}, where the engine's site has the size [{}, {}]",
                       format_text(hello.format), camera_.size->width, camera_.size->height);
  }
  if (met_ && hello.format != met_->format) {
    return std::format("has pictures of {}, where the run began with {}; restart the engine",
                       format_text(hello.format), format_text(met_->format));
  }
  return met_ && !live_ && hello != *met_ ? "reads another file than the one that the run began with" : "";
}

std::optional<Refusal> Inlet::admit(const Hello& hello, std::unique_ptr<Channel>& channel) {
  const std::scoped_lock lock(mutex_);
  if (newcomer_ || (standing_.connected && Clock::now() - heard_ < kMostSilence))
    return Refusal{"another " + title_ + " is connected"};
  if (const std::string misfit = misfit_of(hello); !misfit.empty()) {
    const std::string why = std::format("for camera {}, {} {}", in_quotes(camera_.name), title_, misfit);
    if (std::exchange(misfit_, why) != why) add_notice(why);
    link_.trouble = why;
    link_.unfit = true;
    return Refusal{why, true};
  }
  misfit_.clear();
  met_ = hello;
  newcomer_ = std::move(channel);
  bell_.ring();
  return std::nullopt;
}

bool Inlet::has_met() const {
  const std::scoped_lock lock(mutex_);
  if (!live_ && !misfit_.empty()) throw InputError(misfit_);
  return standing_.delay_ms.has_value();
}

SourceInfo Inlet::settle() {
  const std::scoped_lock lock(mutex_);
  if (!met_) {
    missed_ = true;
    met_ = Hello{.format = {camera_.size.value()}, .fps = camera_.fps.value_or(0), .live = true};
    add_notice(std::format("camera {} is left out until {} connects", in_quotes(camera_.name), title_));
  }
  return {.kind = static_cast<SourceKind>(met_->kind),
          .format = met_->format,
          .fps = met_->fps,
          .first_time_s = met_->first_time_s,
          .last_time_s = met_->last_time_s,
          .live = live_};
}

std::optional<Frame> Inlet::take(PicturePool& pool) {
  begun_ = true;
  std::unique_lock lock(mutex_);
  if (!empty_.pixels && !landed_ && !has_ended()) {
    lock.unlock();
    Picture picture = pool.take();
    lock.lock();
    pool_ = pool;
    empty_ = std::move(picture);
    bell_.ring();
  }
  changed_.wait_for(lock, kMoment, [&] { return landed_ || has_ended(); });
  if (landed_) return std::exchange(landed_, std::nullopt);
  if (closed_ || !has_ended() || end_->fault.empty()) return std::nullopt;
  if (end_->input_to_blame) throw InputError(title_ + ": " + end_->fault);
  throw std::runtime_error(title_ + ": " + end_->fault);
}

bool Inlet::has_ended() const {
  return closed_ || (end_ && end_->frames <= frames_);
}

bool Inlet::ended() const {
  const std::scoped_lock lock(mutex_);
  return closed_ || (has_ended() && !landed_ && end_->fault.empty());
}

Link Inlet::link() const {
  const std::scoped_lock lock(mutex_);
  Link link = link_;
  if (link.trouble.empty() && Clock::now() - heard_ > kMostSilence) link.trouble = title_ + " is silent";
  link.ended = closed_;
  return link;
}

Inlet::Standing Inlet::standing() const {
  const std::scoped_lock lock(mutex_);
  return standing_;
}

void Inlet::add_notice(std::string notice) {
  if (notices_.size() < kMostNotices) notices_.push_back(std::move(notice));
}

void Inlet::tell(std::string notice) {
  const std::scoped_lock lock(mutex_);
  add_notice(std::move(notice));
}

std::vector<std::string> Inlet::take_notices() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notices_, {});
}

void Inlet::close() {
  thread_.request_stop();
  bell_.ring();
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void Inlet::join() {
  if (thread_.joinable()) thread_.join();
}

void Inlet::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    adopt_newcomer();
    measure();
    try {
      connection_ ? serve(*connection_) : bell_.wait(kPingPeriod);
    } catch (const std::exception& error) {
      lose(error.what());
    }
  }
  if (connection_ && begun_) say_goodbye();
  connection_.reset();
  const std::scoped_lock lock(mutex_);
  newcomer_.reset();
  empty_ = {};
  landed_.reset();
  pool_.reset();
}

void Inlet::adopt_newcomer() {
  std::unique_lock lock(mutex_);
  if (!newcomer_) return;
  std::unique_ptr<Channel> channel = std::move(newcomer_);
  const Welcome welcome{live_ ? 0 : frames_};
  standing_.connected = true;
  heard_ = Clock::now();
  lock.unlock();
  connection_.reset();
  connection_.emplace(std::move(channel), ClockOffset(ptp_));
  connection_->channel->send(welcome);
}

void Inlet::serve(Connection& connection) {
  Channel& channel = *connection.channel;
  while (std::optional<Message> message = channel.receive()) hear(connection, std::move(*message));
  land(connection);
  ping(connection);
  // The clocks are compared over an empty link.
  if (channel.offer() && !channel.moving() && !connection.asked) fetch(connection);
  land(connection);
  Clock::duration patience = kMostSilence;
  {
    const std::scoped_lock lock(mutex_);
    heard_ = Clock::now() - channel.silence();
    standing_.refused += channel.take_refused();
    if (channel.moving()) patience += milliseconds(met_->format.bytes() / kLeastBytesPerMs);
  }
  channel.turn(kMoment, bell_);
  if (channel.silence() > patience) throw std::runtime_error("it has fallen silent");
}

void Inlet::hear(Connection& connection, Message message) {
  if (const auto* pong = std::get_if<Pong>(&message); pong != nullptr && connection.asked)
    return hear_pong(connection, *pong);
  const std::scoped_lock lock(mutex_);
  if (const auto* notice = std::get_if<Notice>(&message)) {
    add_notice(title_ + ": " + notice->text);
  } else if (auto* end = std::get_if<End>(&message); end != nullptr && !live_) {
    end_ = std::move(*end);
    changed_.notify_all();
  } else {
    ++standing_.refused;
  }
}

void Inlet::hear_pong(Connection& connection, const Pong& pong) {
  connection.clock.add({*std::exchange(connection.asked, std::nullopt), pong.answered, read_clocks()});
  connection.next_ping = Clock::now() + kPingPeriod;
  std::string transport = connection.channel->transport();
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(connection.answered, true) && std::exchange(missed_, false))
    add_notice(
        std::format("camera {} comes from {} now, over {}", in_quotes(camera_.name), title_, transport));
  standing_.transport = std::move(transport);
  standing_.delay_ms = connection.clock.delay_ms();
  if (const auto ahead_s = connection.clock.utc_ahead_s()) standing_.clock_offset_s = -*ahead_s;
  link_.trouble = pong.camera.trouble;
  link_.unfit = pong.camera.unfit;
  if (pong.camera.frames_lost > connection.frames_lost)
    link_.frames_lost +=
        pong.camera.frames_lost - std::exchange(connection.frames_lost, pong.camera.frames_lost);
}

void Inlet::ping(Connection& connection) {
  const Clock::time_point now = Clock::now();
  const bool wants_answer = !connection.channel->moving() && !connection.asked;
  // A question that is due waits a while for the gap between two frames.
  if (now < connection.next_ping + (wants_answer ? milliseconds(0) : kMostSilence / 4)) return;
  connection.next_ping = now;
  if (wants_answer) connection.asked = read_clocks();
  connection.channel->send(Ping{wants_answer});
}

void Inlet::fetch(Connection& connection) {
  Channel& channel = *connection.channel;
  const auto [header, bytes] = *channel.offer();
  const std::optional<std::int64_t> to_here_ns = connection.clock.steady_ns_to_here();
  std::unique_lock lock(mutex_);
  const bool in_order = live_ || (header.number == frames_ && header.time_s >= last_time_s_);
  if (bytes != met_->format.bytes() || !in_order) {
    ++standing_.refused;
    if (!live_) throw std::runtime_error("it sent a frame that does not fit");  // and is asked for it again
    return channel.decline();
  }
  if (live_ && (idle_ || !to_here_ns)) return channel.decline();
  if (!empty_.pixels) return;
  const Picture picture = empty_;
  const PicturePool pool = *pool_;
  lock.unlock();
  connection.fetching_time_s = header.time_s + (live_ ? static_cast<double>(*to_here_ns) / 1e9 : 0);
  channel.fetch(picture, &pool);
}

void Inlet::land(Connection& connection) {
  if (!connection.fetching_time_s || connection.channel->moving()) return;
  const std::scoped_lock lock(mutex_);
  last_time_s_ = std::exchange(connection.fetching_time_s, std::nullopt);
  landed_ = Frame{*last_time_s_, std::exchange(empty_, {})};
  ++frames_;
  changed_.notify_all();
}

void Inlet::lose(const std::string& why) {
  const int refused = connection_ ? connection_->channel->take_refused() : 0;
  connection_.reset();
  const std::scoped_lock lock(mutex_);
  standing_.refused += refused;
  standing_.connected = false;
  link_.trouble = title_ + " is lost: " + why;
  link_.unfit = false;
  missed_ = !has_ended();
  if (missed_) add_notice(std::format("camera {} waits, as {}", in_quotes(camera_.name), link_.trouble));
}

void Inlet::measure() {
  const std::scoped_lock lock(mutex_);
  const double span_s = std::chrono::duration<double>(Clock::now() - measured_).count();
  if (span_s < 1 || !met_) return;
  measured_ = Clock::now();
  standing_.frames_per_s = static_cast<double>(frames_ - std::exchange(frames_measured_, frames_)) / span_s;
  standing_.lost_per_s =
      static_cast<double>(link_.frames_lost - std::exchange(lost_measured_, link_.frames_lost)) / span_s;
  standing_.bytes_per_s = standing_.frames_per_s * static_cast<double>(met_->format.bytes());
}

// The grabber hangs up once it has heard.
void Inlet::say_goodbye() {
  constexpr milliseconds kMostWait{1000};
  Channel& channel = *connection_->channel;
  channel.send(Goodbye{});
  try {
    for (const Clock::time_point until = Clock::now() + kMostWait; Clock::now() < until;) {
      while (channel.receive()) continue;
      channel.turn(kMoment, bell_);
    }
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace voxwatch::raw
