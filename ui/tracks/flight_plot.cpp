#include "ui/tracks/flight_plot.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/models/round_steps.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr double kLeastRange = 0.4;  // steady flight is not stretched into its own noise
constexpr double kGapS = 2;          // the view was paused, and nothing is known of that time

struct Axis {
  double low, high;
};

Axis axis_for(const Flight& flight, double FlightSample::* member) {
  const auto [least, most] = std::ranges::minmax(flight.samples, {}, member);
  const double step = round_step(std::max(most.*member - least.*member, kLeastRange) / 2);
  const double low = std::floor(least.*member / step) * step;
  return {low, std::max(std::ceil(most.*member / step) * step, low + step)};
}

}  // namespace

void paint_flight_plot(QPainter& painter, const QRect& area, const Evidence& evidence,
                       const PlottedFigure& figure) {
  painter.fillRect(area, theme().well);
  const auto& samples = evidence.flight.samples;
  if (samples.empty()) return;
  const double span_s = std::clamp(10 * std::ceil((evidence.time_s - samples.front().time_s) / 10), 10.0,
                                   TrackHistory::kLengthS);
  const Axis axis = axis_for(evidence.flight, figure.member);
  const QString low = QString::number(axis.low);
  const QString high = QString::number(axis.high);
  const QFontMetrics metrics = painter.fontMetrics();
  const QRect text = area.adjusted(5, 2, -5, -2);
  const QRect scale = text.adjusted(0, metrics.height() + 1, 0, 0);
  const QRectF plot =
      scale.adjusted(std::max(metrics.horizontalAdvance(low), metrics.horizontalAdvance(high)) + 4, 5, 0, -5);

  painter.setPen(theme().text);
  painter.drawText(
      text, Qt::AlignTop | Qt::AlignLeft,
      QString("%1 %2 %3").arg(figure.name).arg(samples.back().*figure.member, 0, 'f', 1).arg(figure.unit));
  painter.setPen(theme().muted);
  painter.drawText(text, Qt::AlignTop | Qt::AlignRight, QString("last %1 s").arg(span_s));
  painter.drawText(scale, Qt::AlignTop | Qt::AlignLeft, high);
  painter.drawText(scale, Qt::AlignBottom | Qt::AlignLeft, low);
  for (const double y : {plot.top(), plot.bottom()})
    painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), theme().border);

  painter.setPen(QPen(track_colour(evidence.track.id), 1));
  QPolygonF line;
  double before_s = samples.front().time_s;
  for (const FlightSample& sample : samples) {
    if (sample.time_s - before_s > kGapS) {
      painter.drawPolyline(line);
      line.clear();
    }
    before_s = sample.time_s;
    line.push_back(
        {plot.right() - plot.width() * (evidence.time_s - sample.time_s) / span_s,
         plot.bottom() - plot.height() * (sample.*figure.member - axis.low) / (axis.high - axis.low)});
  }
  painter.drawPolyline(line);
  painter.setPen(QPen(track_colour(evidence.track.id), 4, Qt::SolidLine, Qt::RoundCap));
  painter.drawPoint(line.back());
}

}  // namespace voxwatch::ui
