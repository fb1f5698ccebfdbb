#include "ui/charts/performance_panel.h"

#include <QHBoxLayout>
#include <utility>

#include "ui/charts/time_chart.h"

namespace voxwatch::ui {
namespace {

QList<QPointF> line_of(const std::deque<PerformanceSample>& history, double PerformanceSample::* figure) {
  QList<QPointF> points;
  for (const PerformanceSample& sample : history) {
    points.emplace_back(sample.running_s - history.back().running_s, sample.*figure);
  }
  return points;
}

}  // namespace

PerformancePanel::PerformancePanel(QWidget* parent)
    : Panel(parent), rate_(new TimeChart("Frame rate", "fps")), latency_(new TimeChart("Latency", "ms")) {
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(rate_, 1);
  layout->addWidget(latency_, 1);
}

void PerformancePanel::set_run(std::shared_ptr<const LiveRun> run) {
  run_ = std::move(run);
  shown_s_ = 0;
  const Settings& settings = run_->description().settings;
  const double span_s = settings.monitoring.history_size / settings.monitoring.update_rate_hz;
  rate_->reset(span_s, settings.system.target_fps);
  latency_->reset(span_s, std::nullopt);
}

void PerformancePanel::refresh() {
  if (!run_ || run_->history().empty() || run_->history().back().running_s == shown_s_) return;
  shown_s_ = run_->history().back().running_s;
  rate_->set_points(line_of(run_->history(), &PerformanceSample::steps_per_s));
  latency_->set_points(line_of(run_->history(), &PerformanceSample::latency_ms));
}

}  // namespace voxwatch::ui
