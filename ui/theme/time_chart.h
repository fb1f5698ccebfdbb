// Lines over the last so many seconds, under a heading with the first one's present value. It keeps their
// history. Qt Charts, which is GPL and deprecated, is behind this widget alone. GUI thread.
#pragma once

#include <QList>
#include <QPointF>
#include <QWidget>
#include <deque>
#include <optional>
#include <vector>

#include "core/settings/settings.h"

class QChartView;
class QLabel;
class QLineSeries;
class QScatterSeries;
class QValueAxis;

namespace voxwatch::ui {

struct ChartStyle {
  QString unit;
  int decimals = 1;
  int lines = 1;
  bool compact = false;  // no axes: the heading gives the scale
};

class TimeChart : public QWidget {
 public:
  TimeChart(const QString& title, ChartStyle style);

  static QColor line_colour(int line);

  void clear();
  void set_history(const MonitoringSettings& monitoring);
  // A dashed line, which the heading names, as in "target".
  void set_mark(const QString& name, double value);
  // The scale reaches at least this high.
  void set_full_scale(double value) { full_scale_ = value; }
  // Nothing stands for a figure that cannot be read. No line is drawn across it.
  void add(int line, double time_s, std::optional<double> value);
  // Marks something that has just been done, along the top.
  void flag(double time_s);
  // Shows these in place of that line's own history, which goes on. With none, it is unavailable.
  void recall(int line, std::deque<QPointF> samples);
  void end_recall();
  // Costs nothing unless something has changed.
  void redraw();

  QString reading() const;
  // As drawn: x is in seconds, up to 0 for now.
  QList<QPointF> points(int line = 0) const;
  QList<QPointF> flags() const;

 protected:
  void changeEvent(QEvent* event) override;

 private:
  struct Line {
    QLineSeries* series = nullptr;
    std::deque<QPointF> samples;
    bool unavailable = false;
    std::optional<std::deque<QPointF>> recalled;

    const std::deque<QPointF>& shown() const { return recalled ? *recalled : samples; }
    bool shown_unavailable() const { return recalled ? recalled->empty() : unavailable; }
  };

  void take_colours();
  void draw_flags();
  void scale_to(double highest);
  QString present_reading() const;

  ChartStyle style_;
  MonitoringSettings history_;
  QString mark_name_;
  std::optional<double> mark_;
  double full_scale_ = 1;
  bool stale_ = true;

  QLabel* scale_;
  QLabel* reading_;
  QChartView* view_;
  QValueAxis* time_axis_;
  QValueAxis* value_axis_;
  QLineSeries* mark_line_;
  std::vector<Line> lines_;
  QScatterSeries* flag_marks_;
  std::deque<double> flags_s_;
};

}  // namespace voxwatch::ui
