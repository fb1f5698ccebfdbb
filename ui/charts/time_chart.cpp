#include "ui/charts/time_chart.h"

#include <QChartView>
#include <QGraphicsLayout>
#include <QGridLayout>
#include <QLabel>
#include <QLineSeries>
#include <QValueAxis>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/models/round_steps.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

QValueAxis* add_axis(QChart* chart, Qt::Alignment side, const QString& unit, QFont font) {
  auto* axis = new QValueAxis;
  font.setPixelSize(11);
  axis->setLabelsFont(font);
  axis->setLabelsColor(theme().muted);
  axis->setLabelFormat("%g " + unit);
  axis->setTruncateLabels(false);
  axis->setLineVisible(false);
  axis->setGridLineColor(theme().raised);
  axis->setTickType(QValueAxis::TicksDynamic);
  axis->setTickInterval(1);
  chart->addAxis(axis, side);
  return axis;
}

QLineSeries* add_line(QChart* chart, const QPen& pen) {
  auto* line = new QLineSeries;
  chart->addSeries(line);
  line->setPen(pen);
  for (QAbstractAxis* axis : chart->axes()) line->attachAxis(axis);
  return line;
}

QChartView* bare_view() {
  auto* view = new QChartView;
  view->setRenderHint(QPainter::Antialiasing);
  view->setFrameShape(QFrame::NoFrame);
  view->setBackgroundBrush(theme().window);
  view->setInteractive(false);
  view->setFocusPolicy(Qt::NoFocus);
  view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  QChart* chart = view->chart();
  chart->legend()->hide();
  chart->setBackgroundVisible(false);
  chart->setPlotAreaBackgroundBrush(theme().well);
  chart->setPlotAreaBackgroundVisible();
  chart->setMargins({0, 0, 4, 0});
  chart->layout()->setContentsMargins(0, 0, 0, 0);
  return view;
}

// Each change lays out the ticks at once, so the wide range must never meet the fine interval.
void set_scale(QValueAxis* axis, double low, double high, double interval) {
  if (interval > axis->tickInterval()) axis->setTickInterval(interval);
  axis->setRange(low, high);
  axis->setTickInterval(interval);
}

}  // namespace

TimeChart::TimeChart(const QString& title, QString unit, QWidget* parent)
    : QWidget(parent), unit_(std::move(unit)), reading_(new QLabel) {
  setObjectName(title);
  setMinimumSize(220, 110);
  QChartView* view = bare_view();
  time_axis_ = add_axis(view->chart(), Qt::AlignBottom, "s", font());
  value_axis_ = add_axis(view->chart(), Qt::AlignLeft, unit_, font());
  target_line_ = add_line(view->chart(), QPen(theme().muted, 1, Qt::DashLine));
  line_ = add_line(view->chart(), QPen(theme().accent, 1));  // Qt strokes a wider line many times more slowly

  reading_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  reading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins(10, 0, 6, 2);
  layout->setSpacing(0);
  layout->setColumnStretch(1, 1);
  layout->setRowStretch(1, 1);
  layout->addWidget(new QLabel(title), 0, 0);
  layout->addWidget(reading_, 0, 1);
  layout->addWidget(view, 1, 0, 1, 2);
  reading_->setContentsMargins(0, 0, 12, 0);
}

void TimeChart::reset(double span_s, std::optional<double> target) {
  target_ = target;
  set_scale(time_axis_, -span_s, 0, round_step(span_s / 4));
  target_line_->clear();
  if (target) target_line_->append({{-span_s, *target}, {0, *target}});
  set_points({});
}

void TimeChart::set_points(const QList<QPointF>& points) {
  double highest = target_.value_or(1);
  for (const QPointF& point : points) highest = std::max(highest, point.y());
  scale_to(highest);
  line_->replace(points);

  const QString value = points.empty() ? "–" : QString("%1 %2").arg(points.back().y(), 0, 'f', 1).arg(unit_);
  reading_->setText(target_ ? QString("%1, target %2 %3").arg(value).arg(*target_).arg(unit_) : value);
}

QString TimeChart::reading() const {
  return reading_->text();
}

QList<QPointF> TimeChart::points() const {
  return line_->points();
}

void TimeChart::scale_to(double highest) {
  const double interval = round_step(highest / 2.5);
  set_scale(value_axis_, 0, interval * std::ceil(1.05 * highest / interval), interval);
}

}  // namespace voxwatch::ui
