#include "ui/charts/latency_table.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/geometry/quantile.h"
#include "ui/theme/theme.h"
#include "ui/theme/time_chart.h"

namespace voxwatch::ui {
namespace {

constexpr int kRowPx = 18;
constexpr int kNamePx = 66;
constexpr int kFigurePx = 46;

QString figure(std::optional<double> time_ms) {
  return time_ms ? QString::number(*time_ms, 'f', *time_ms < 100 ? 1 : 0) : "–";
}

template <class Steps, class TimeOf>
std::optional<double> percentile_of(const Steps& steps, double share, TimeOf time_of) {
  if (steps.empty()) return std::nullopt;
  std::vector<double> times;
  times.reserve(steps.size());
  for (const auto& step : steps) times.push_back(time_of(step.timing));
  return percentile(std::move(times), share);
}

double waiting_ms(const StepTiming& timing) {
  return std::max(0.0, timing.latency_ms - timing.motion_ms - timing.fusion_ms);
}

}  // namespace

LatencyTable::LatencyTable() {
  setObjectName("latency_table");
  setFixedWidth(kNamePx + 2 * kFigurePx + 12);
  setToolTip(
      "Over the steps of the chart.\nTotal: from a step's last frame to its result, queues included.\n"
      "Motion: the slowest camera.\nFusion: carving, objects and tracks.\nWaiting: the rest, in queues or "
      "for a late camera.");
}

void LatencyTable::clear() {
  steps_.clear();
  update();
}

void LatencyTable::add(const StepTiming& timing, double time_s, double span_s) {
  constexpr std::size_t kMostSteps = 5000;
  steps_.push_back({time_s, timing});
  while (steps_.size() > kMostSteps || steps_.front().time_s < time_s - span_s) steps_.pop_front();
}

void LatencyTable::recall(std::optional<std::deque<TimedStep>> steps) {
  recalled_ = std::move(steps);
  update();
}

std::optional<double> LatencyTable::percentile_ms(const LatencyStage& stage, double share) const {
  return percentile_of(shown(), share, [&](const StepTiming& timing) { return timing.*stage.time_ms; });
}

QString LatencyTable::verdict() const {
  if (shown().empty()) return {};
  const auto late = std::ranges::count_if(
      shown(), [&](const TimedStep& step) { return step.timing.latency_ms > budget_ms_; });
  if (late == 0) return "All within budget";
  return QString("%1% over budget").arg(100.0 * late / std::ssize(shown()), 0, 'f', 1);
}

void LatencyTable::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  int top = 0;
  const auto row = [&](const QString& name, const QString& median, const QString& tail) {
    constexpr auto kRight = Qt::AlignRight | Qt::AlignVCenter;
    painter.drawText(QRect(16, top, width(), kRowPx), Qt::AlignVCenter, name);
    painter.drawText(QRect(kNamePx, top, kFigurePx, kRowPx), kRight, median);
    painter.drawText(QRect(kNamePx + kFigurePx, top, kFigurePx, kRowPx), kRight, tail);
    top += kRowPx;
  };
  painter.setPen(theme().muted);
  row("ms", "p50", "p99");
  painter.setPen(theme().text);
  for (int i = 0; const LatencyStage& stage : kLatencyStages) {
    painter.fillRect(0, top + kRowPx / 2 - 1, 11, 3, TimeChart::line_colour(i++));
    row(stage.name, figure(percentile_ms(stage, 0.5)), figure(percentile_ms(stage, 0.99)));
  }
  row("Waiting", figure(percentile_of(shown(), 0.5, waiting_ms)),
      figure(percentile_of(shown(), 0.99, waiting_ms)));
  painter.setPen(theme().muted);
  row(verdict(), "", "");
}

}  // namespace voxwatch::ui
