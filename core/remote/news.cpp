#include "core/remote/news.h"

#include <format>
#include <set>
#include <utility>

#include "core/remote/disclosure.h"
#include "core/remote/wire_forms.h"

namespace voxwatch::remote {
namespace {

using Utc = std::chrono::system_clock;

constexpr std::size_t kMostLatest = 200, kMostOpen = 5000;

DatedAlert dated(Alert alert) {
  alert.text = disclosed_text(alert.text);
  const std::int64_t utc_ms = alert.time.time_since_epoch() / std::chrono::milliseconds(1);
  return {std::move(alert), utc_ms};
}

Alert undated(const DatedAlert& sent) {
  Alert alert = sent.alert;
  alert.time = Utc::time_point(std::chrono::milliseconds(sent.utc_ms));
  return alert;
}

void require_sound(const DatedAlert& sent, const Site& site) {
  constexpr std::int64_t kLastMs = 9'000'000'000'000;  // that the clock can hold
  const int camera = sent.alert.camera.value_or(0);
  require(sent.utc_ms >= 0 && sent.utc_ms <= kLastMs && camera >= 0 && camera < std::ssize(site.cameras));
}

}  // namespace

void NewsWriter::add(const Event& event) {
  ++count_;
  Report& report = latest_.emplace_back(event.kind, disclosed_text(event.text));
  if (event.alert) {
    report.alert = dated(*event.alert);
    if (event.alert->open) {
      open_[event.alert->id] = *report.alert;
    } else {
      open_.erase(event.alert->id);
    }
  }
  if (latest_.size() > kMostLatest) latest_.pop_front();
}

News NewsWriter::since(std::uint64_t heard) const {
  News news{count_};
  const std::uint64_t wanted = std::min<std::uint64_t>(count_ - std::min(heard, count_), latest_.size());
  news.latest.assign(latest_.end() - static_cast<std::ptrdiff_t>(wanted), latest_.end());
  for (const auto& [id, alert] : open_) {
    if (news.open.size() < kMostOpen) news.open.push_back(alert);
  }
  return news;
}

std::vector<Event> NewsReader::take(const News& news, const Site& site) {
  require(news.latest.size() <= kMostLatest && news.open.size() <= kMostOpen);
  for (const DatedAlert& alert : news.open) require_sound(alert, site);
  for (const Report& report : news.latest) {
    require(report.alert.has_value() == (report.kind == EventKind::kAlert));
    if (report.alert) require_sound(*report.alert, site);
  }

  std::vector<Event> events;
  const bool is_first = std::exchange(is_first_, false);
  std::uint64_t number = news.count - news.latest.size();
  if (number > heard_ && !is_first)
    events.push_back(
        {EventKind::kNotice, std::format("{} of the engine's events were missed", number - heard_)});
  for (const Report& report : news.latest) {
    if (number++ < heard_) continue;
    // An alert that was over before the console came must not call its operator.
    if (report.alert && !is_first) tell(undated(*report.alert), events);
    if (!report.alert) events.push_back({report.kind, report.text});
  }
  heard_ = news.count;
  settle_alerts(news.open, events);
  return events;
}

void NewsReader::settle_alerts(const std::vector<DatedAlert>& open, std::vector<Event>& events) {
  std::set<std::uint64_t> ids;
  for (const DatedAlert& sent : open) {
    ids.insert(sent.alert.id);
    const auto known = open_.find(sent.alert.id);
    if (known == open_.end() || known->second.level != sent.alert.level ||
        known->second.text != sent.alert.text)
      tell(undated(sent), events);
  }
  std::vector<Alert> over;
  for (const auto& [id, alert] : open_) {
    if (!ids.contains(id)) over.push_back(alert);
  }
  for (Alert& alert : over) {
    alert.open = false;
    alert.text = "Over, while the engine was not heard: " + alert.text;
    alert.time = Utc::now();
    tell(alert, events);
  }
}

void NewsReader::tell(const Alert& alert, std::vector<Event>& events) {
  if (alert.open) {
    open_[alert.id] = alert;
  } else {
    open_.erase(alert.id);
  }
  events.push_back({EventKind::kAlert, alert.text, alert});
}

}  // namespace voxwatch::remote
