#include "ui/models/replay.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/models/moment_reader.h"

namespace voxwatch::ui {
namespace {

constexpr double kShortestLoopS = 0.1;
constexpr double kLongestChartS = 600;
// A recording that grows is read again, but never for more than a small share of the time.
constexpr qint64 kShortestRestMs = 400;
constexpr qint64 kRestPerCost = 20;

// The outline's reader sees little of the file, so most damage is met by that of the moments.
std::shared_ptr<const Outline> with_damage(std::shared_ptr<const Outline> outline, AlertSpan damage) {
  const std::vector<AlertSpan>& alerts = outline->alerts;
  if (!alerts.empty()) {
    if (alerts.front().alert.id == damage.alert.id) return outline;
    damage.alert.site_time_s = std::min(damage.alert.site_time_s, alerts.front().alert.site_time_s);
  }
  auto told = std::make_shared<Outline>(*outline);
  told->alerts.insert(told->alerts.begin(), std::move(damage));
  return told;
}

}  // namespace

Replay::Replay(Workspace& workspace) : workspace_(workspace) {
  growth_timer_.setSingleShot(true);
  growth_timer_.callOnTimeout(this, &Replay::read_again);
  connect(&workspace, &Workspace::inspection_changed, this, &Replay::read_moment);
  connect(&workspace, &Workspace::settings_edited, this, &Replay::read_moment);  // the charts' length
}

Replay::~Replay() = default;

void Replay::open(const std::filesystem::path& folder, bool beside_live) {
  close();
  folder_ = folder;
  beside_live_ = beside_live;
  cursor_s_ = TimeSpan{}.from_s;
  set_active(!beside_live);
  read_again();
  Q_EMIT changed();
}

void Replay::close() {
  if (!is_open()) return;
  ++openings_;
  growth_timer_.stop();
  folder_.clear();
  failure_.clear();
  outline_ = std::make_shared<const Outline>();
  set_active(false);
  moment_worker_.run(
      [this] {
        reader_.reset();
        return nullptr;
      },
      [](const std::string&) {});
  Q_EMIT changed();
}

void Replay::read_again() {
  if (!is_open()) return;
  growth_timer_.stop();
  outline_worker_.run(
      [this, folder = folder_, opening = openings_] {
        QElapsedTimer cost;
        cost.start();
        const auto outline = std::make_shared<const Outline>(read_outline(Recording(folder)));
        return [this, opening, outline, rest_ms = std::max(kShortestRestMs, kRestPerCost * cost.elapsed())] {
          if (opening != openings_) return;
          if (outline->ending == Ending::kGrowing) growth_timer_.start(static_cast<int>(rest_ms));
          take_outline(outline);
        };
      },
      [this, opening = openings_](const std::string& reason) {
        if (opening != openings_) return;
        if (outline_->ending == Ending::kGrowing) growth_timer_.start(kRestPerCost * kShortestRestMs);
        fail(reason);
      });
}

void Replay::go_live() {
  if (beside_live_) set_active(false);
}

double Replay::cursor_s() const {
  const std::optional<TimeSpan>& all = outline_->span;
  if (!all) return 0;
  return active_ ? std::clamp(cursor_s_, all->from_s, all->until_s) : all->until_s;
}

void Replay::seek(double time_s) {
  const std::optional<TimeSpan> all = outline_->span;
  if (!all) return;
  cursor_s_ = std::clamp(time_s, all->from_s, all->until_s);
  steps_ = 0;
  ++seeks_;
  clock_.start();
  set_active(true);
  read_moment();
  Q_EMIT changed();
}

void Replay::step(int steps) {
  if (!active_) seek(cursor_s());
  if (!active_) return;
  playing_ = false;
  steps_ += steps;
  read_moment();
  Q_EMIT changed();
}

void Replay::go_to_track(Way way) {
  const TrackSpan* track = outline_->next_track(cursor_s(), workspace_.chosen_track(), way);
  if (track == nullptr) return;
  seek(track->span.from_s);
  workspace_.choose_track(track->id);
}

void Replay::go_to_alert(Way way) {
  const AlertSpan* found = outline_->next_alert(cursor_s(), way);
  if (found == nullptr) return;
  seek(found->alert.site_time_s);
  if (found->alert.track) workspace_.choose_track(found->alert.track);
}

void Replay::set_playing(bool playing) {
  const std::optional<TimeSpan> all = outline_->span;
  playing_ = playing && all;
  if (playing && all) {
    const TimeSpan played = loop_.value_or(*all);
    const bool at_rest = !loop_ && outline_->ending == Ending::kGrowing;
    const bool inside = cursor_s() >= played.from_s && cursor_s() < played.until_s;
    seek(inside || at_rest ? cursor_s() : played.from_s);
  }
  Q_EMIT changed();
}

void Replay::set_speed(double speed) {
  advance();
  speed_ = std::clamp(speed, kSlowest, kFastest);
  Q_EMIT changed();
}

void Replay::advance() {
  const std::optional<TimeSpan> all = outline_->span;
  if (!playing_ || !all) return;
  double time_s = cursor_s() + speed_ * static_cast<double>(clock_.nsecsElapsed()) / 1e9;
  if (loop_ && cursor_s() <= loop_->until_s && time_s > loop_->until_s) {
    time_s = loop_->from_s + std::fmod(time_s - loop_->until_s, loop_->until_s - loop_->from_s);
  } else if (time_s >= all->until_s && outline_->ending != Ending::kGrowing) {
    playing_ = false;
  }
  seek(time_s);
}

void Replay::set_loop(std::optional<TimeSpan> span) {
  const std::optional<TimeSpan> all = outline_->span;
  if (!all) span.reset();
  if (span && all) {
    span = TimeSpan{std::max(span->from_s, all->from_s), std::min(span->until_s, all->until_s)};
    if (span->until_s - span->from_s < kShortestLoopS) span.reset();
  }
  if (span && !active_) seek(span->from_s);
  if (std::exchange(loop_, span) != span) Q_EMIT loop_changed();
  Q_EMIT changed();
}

void Replay::loop_round_cursor() {
  constexpr double kLengthS = 10;
  const TimeSpan all = outline_->span.value_or(TimeSpan{0, 0});
  const double from_s = std::max(all.from_s, std::min(cursor_s() - kLengthS / 2, all.until_s - kLengthS));
  set_loop(TimeSpan{from_s, from_s + kLengthS});
}

void Replay::set_comparison(std::shared_ptr<const Comparison> comparison) {
  comparison_ = std::move(comparison);
  read_moment();
}

void Replay::set_active(bool active) {
  if (std::exchange(active_, active) == active) return;
  ++rewinds_;
  if (!active) {
    playing_ = false;
    steps_ = 0;
    loop_.reset();
    moment_.reset();
  }
  Q_EMIT active_changed();
  Q_EMIT changed();
}

void Replay::take_outline(std::shared_ptr<const Outline> outline) {
  outline_ = std::move(outline);
  read_moment();
  Q_EMIT changed();
}

void Replay::read_moment() {
  if (!active_ || !outline_->span) return;
  wants_another_ = reading_;
  if (std::exchange(reading_, true)) return;
  const MonitoringSettings& charts = workspace_.settings().monitoring;
  MomentRequest request{.time_s = cursor_s(), .steps = std::exchange(steps_, 0)};
  request.outline = outline_;
  request.comparison = comparison_;
  request.inspection = workspace_.inspection();
  request.chart_s = std::min(charts.history_size / charts.update_rate_hz, kLongestChartS);
  const auto finish = [this, rewind = rewinds_, seeks = seeks_,
                       stepped = request.steps != 0](std::shared_ptr<const Moment> moment) {
    reading_ = false;
    if (moment && rewind == rewinds_) take_moment(std::move(moment), stepped && seeks == seeks_);
    if (wants_another_) read_moment();
    Q_EMIT changed();
  };
  moment_worker_.run(
      [this, folder = folder_, request, finish] {
        if (!reader_) reader_ = std::make_unique<MomentReader>(folder);
        return [finish, moment = reader_->read(request)] { finish(moment); };
      },
      [this, finish, rewind = rewinds_](const std::string& reason) {
        if (rewind == rewinds_) fail(reason);
        finish(nullptr);
      });
}

void Replay::take_moment(std::shared_ptr<const Moment> moment, bool stepped) {
  if (stepped) cursor_s_ = moment->step.time_s;
  if (moment->damage) outline_ = with_damage(outline_, *moment->damage);
  moment_ = std::move(moment);
}

void Replay::fail(const std::string& reason) {
  playing_ = false;
  if (std::exchange(failure_, reason) != reason) Q_EMIT failed(QString::fromStdString(reason));
}

}  // namespace voxwatch::ui
