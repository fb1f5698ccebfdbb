#include "ui/theme/time_chart.h"

#include <QChartView>
#include <QGraphicsLayout>
#include <QGridLayout>
#include <QLabel>
#include <QLineSeries>
#include <QScatterSeries>
#include <QValueAxis>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/models/round_steps.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

QValueAxis* add_axis(QChart* chart, Qt::Alignment side, QFont font, bool visible) {
  auto* axis = new QValueAxis;
  font.setPixelSize(11);
  axis->setLabelsFont(font);
  axis->setTruncateLabels(false);
  axis->setLineVisible(false);
  axis->setTickType(QValueAxis::TicksDynamic);
  axis->setTickInterval(1);
  axis->setVisible(visible);
  chart->addAxis(axis, side);
  return axis;
}

template <class Series = QLineSeries>
Series* add_line(QChart* chart) {
  auto* line = new Series;
  chart->addSeries(line);
  for (QAbstractAxis* axis : chart->axes()) line->attachAxis(axis);
  return line;
}

QChartView* bare_view() {
  auto* view = new QChartView;
  view->setRenderHint(QPainter::Antialiasing);
  view->setFrameShape(QFrame::NoFrame);
  view->setInteractive(false);
  view->setFocusPolicy(Qt::NoFocus);
  view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  QChart* chart = view->chart();
  chart->legend()->hide();
  chart->setBackgroundVisible(false);
  chart->setBackgroundRoundness(0);
  chart->setPlotAreaBackgroundVisible();
  chart->setMargins({0, 1, 4, 1});
  chart->setMinimumSize(1, 1);
  chart->layout()->setContentsMargins(0, 0, 0, 0);
  return view;
}

// Each change lays out the ticks at once, so the wide range must never meet the fine interval.
void set_scale(QValueAxis* axis, double low, double high, double interval) {
  if (interval > axis->tickInterval()) axis->setTickInterval(interval);
  axis->setRange(low, high);
  axis->setTickInterval(interval);
}

// A long history is thinned to the extremes of each stretch, so that it costs no more and hides no spike.
QList<QPointF> drawn_points(const std::deque<QPointF>& samples) {
  constexpr std::ptrdiff_t kMostStretches = 400;
  const std::ptrdiff_t stretch = 1 + std::ssize(samples) / kMostStretches;
  QList<QPointF> points;
  for (auto first = samples.begin(); first != samples.end();) {
    const auto end = first + std::min(stretch, samples.end() - first);
    const auto [low, high] = std::ranges::minmax_element(first, end, {}, &QPointF::y);
    const QPointF now(samples.back().x(), 0);
    points.append(*std::min(low, high) - now);
    if (low != high) points.append(*std::max(low, high) - now);
    first = end;
  }
  return points;
}

}  // namespace

TimeChart::TimeChart(const QString& title, ChartStyle style)
    : style_(std::move(style)),
      scale_(new QLabel),
      reading_(new QLabel),
      view_(bare_view()),
      time_axis_(add_axis(view_->chart(), Qt::AlignBottom, font(), !style_.compact)),
      value_axis_(add_axis(view_->chart(), Qt::AlignLeft, font(), !style_.compact)),
      mark_line_(add_line(view_->chart())),
      lines_(style_.lines),
      flag_marks_(add_line<QScatterSeries>(view_->chart())) {
  flag_marks_->setMarkerShape(QScatterSeries::MarkerShapeRotatedRectangle);
  flag_marks_->setMarkerSize(7);
  setObjectName(title);
  setMinimumWidth(200);
  if (!style_.compact) setMinimumHeight(100);
  time_axis_->setLabelFormat("%g s");
  value_axis_->setLabelFormat("%g " + style_.unit);
  // Backwards, so that the first lies on top.
  for (auto line = lines_.rbegin(); line != lines_.rend(); ++line) line->series = add_line(view_->chart());

  scale_->setForegroundRole(QPalette::PlaceholderText);
  scale_->setIndent(8);
  reading_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  reading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  reading_->setContentsMargins(0, 0, style_.compact ? 4 : 12, 0);
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins(10, 2, 6, 2);
  layout->setSpacing(0);
  layout->setColumnStretch(2, 1);
  layout->setRowStretch(1, 1);
  layout->addWidget(new QLabel(title), 0, 0);
  layout->addWidget(scale_, 0, 1);
  layout->addWidget(reading_, 0, 2);
  layout->addWidget(view_, 1, 0, 1, 3);
  take_colours();
  redraw();
}

QColor TimeChart::line_colour(int line) {
  if (line == 0) return theme().accent;
  return line == 1 ? theme().healthy : theme().many_cameras;
}

void TimeChart::clear() {
  for (Line& line : lines_) line = {line.series};
  flags_s_.clear();
  stale_ = true;
}

void TimeChart::set_history(const MonitoringSettings& monitoring) {
  history_ = monitoring;
  stale_ = true;
}

void TimeChart::set_mark(const QString& name, double value) {
  mark_name_ = name;
  mark_ = value;
  stale_ = true;
}

void TimeChart::add(int line, double time_s, std::optional<double> value) {
  std::deque<QPointF>& samples = lines_[line].samples;
  const bool was_unavailable = std::exchange(lines_[line].unavailable, !value);
  stale_ = stale_ || (!lines_[line].recalled && (value || !was_unavailable));
  if (!value) {
    samples.clear();
    return;
  }
  samples.emplace_back(time_s, *value);
  const double oldest_s = time_s - history_.history_size / history_.update_rate_hz;
  while (std::ssize(samples) > history_.history_size || samples.front().x() < oldest_s) samples.pop_front();
}

void TimeChart::flag(double time_s) {
  flags_s_.push_back(time_s);
  while (flags_s_.front() < time_s - history_.history_size / history_.update_rate_hz) flags_s_.pop_front();
}

void TimeChart::recall(int line, std::deque<QPointF> samples) {
  lines_[line].recalled = std::move(samples);
  stale_ = true;
}

void TimeChart::end_recall() {
  for (Line& line : lines_) line.recalled.reset();
  stale_ = true;
}

void TimeChart::redraw() {
  if (!std::exchange(stale_, false)) return;
  const double span_s = history_.history_size / history_.update_rate_hz;
  set_scale(time_axis_, -span_s, 0, round_step(span_s / 4));
  double highest = 1.05 * mark_.value_or(0);
  for (const Line& line : lines_) {
    const QList<QPointF> points = drawn_points(line.shown());
    for (const QPointF& point : points) highest = std::max(highest, point.y());
    line.series->replace(points);
  }
  scale_to(std::max(highest, full_scale_));
  draw_flags();
  if (mark_) mark_line_->replace({{-span_s, *mark_}, {0, *mark_}});

  const bool unavailable = lines_.front().shown_unavailable();
  reading_->setText(present_reading());
  reading_->setForegroundRole(unavailable ? QPalette::PlaceholderText : QPalette::WindowText);
  if (!style_.compact) return;
  scale_->setText(unavailable ? "" : QString("0–%1 %2").arg(value_axis_->max()).arg(style_.unit));
  view_->setVisible(!unavailable);
  setMaximumHeight(unavailable ? minimumSizeHint().height() : QWIDGETSIZE_MAX);
}

QString TimeChart::reading() const {
  return reading_->text();
}

QList<QPointF> TimeChart::points(int line) const {
  return lines_[line].series->points();
}

QList<QPointF> TimeChart::flags() const {
  return flag_marks_->points();
}

void TimeChart::draw_flags() {
  const Line& line = lines_.front();
  QList<QPointF> marks;
  for (const double time_s : flags_s_) {
    if (line.recalled || line.samples.empty()) break;
    const double x = std::min(time_s - line.samples.back().x(), 0.0);
    if (x >= time_axis_->min()) marks.append({x, 0.9 * value_axis_->max()});
  }
  if (!marks.empty() || flag_marks_->count() > 0) flag_marks_->replace(marks);
}

void TimeChart::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) take_colours();
}

void TimeChart::take_colours() {
  view_->setBackgroundBrush(theme().window);
  view_->chart()->setPlotAreaBackgroundBrush(theme().well);
  for (QValueAxis* axis : {time_axis_, value_axis_}) {
    axis->setLabelsColor(theme().muted);
    axis->setGridLineColor(theme().raised);
  }
  mark_line_->setPen(QPen(theme().muted, 1, Qt::DashLine));
  flag_marks_->setPen(Qt::NoPen);
  flag_marks_->setBrush(theme().muted);
  // Qt strokes a wider line many times more slowly.
  for (int i = 0; i < std::ssize(lines_); ++i) lines_[i].series->setPen(QPen(line_colour(i), 1));
}

void TimeChart::scale_to(double highest) {
  const double interval = round_step(highest / (style_.compact ? 5 : 3));
  set_scale(value_axis_, 0, interval * std::ceil(highest / interval), interval);
}

QString TimeChart::present_reading() const {
  const Line& line = lines_.front();
  if (line.shown_unavailable()) return "unavailable";
  const QString value =
      line.shown().empty()
          ? "–"
          : QString("%1 %2").arg(line.shown().back().y(), 0, 'f', style_.decimals).arg(style_.unit).trimmed();
  return mark_ ? QString("%1, %2 %3 %4").arg(value, mark_name_).arg(*mark_).arg(style_.unit) : value;
}

}  // namespace voxwatch::ui
