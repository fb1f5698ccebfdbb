// A line over the last so many seconds, under a heading with its present value. Qt Charts, which is GPL and
// deprecated, is behind this widget alone. GUI thread.
#pragma once

#include <QList>
#include <QPointF>
#include <QWidget>
#include <optional>

class QLabel;
class QLineSeries;
class QValueAxis;

namespace voxwatch::ui {

class TimeChart : public QWidget {
 public:
  TimeChart(const QString& title, QString unit, QWidget* parent = nullptr);

  // Empties the chart. A target is drawn as a dashed line.
  void reset(double span_s, std::optional<double> target);
  // x is in seconds, up to 0 for now.
  void set_points(const QList<QPointF>& points);

  QString reading() const;
  QList<QPointF> points() const;

 private:
  void scale_to(double highest);

  QString unit_;
  std::optional<double> target_;
  QLabel* reading_;
  QLineSeries* line_;
  QLineSeries* target_line_;
  QValueAxis* time_axis_;
  QValueAxis* value_axis_;
};

}  // namespace voxwatch::ui
