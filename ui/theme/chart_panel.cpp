#include "ui/theme/chart_panel.h"

#include <cmath>
#include <utility>

#include "core/control/regime.h"

namespace voxwatch::ui {

ChartPanel::ChartPanel(Session& session, Workspace& workspace) : session_(session), workspace_(workspace) {
  timer_.callOnTimeout(this, &ChartPanel::poll);
  connect(&workspace, &Workspace::settings_edited, this, &ChartPanel::follow_settings);
}

void ChartPanel::set_run(std::shared_ptr<const LiveRun> run) {
  constexpr int kPollMs = 10;  // keeps up with the highest monitoring.update_rate_hz
  run_ = std::move(run);
  newest_.reset();
  recalled_.reset();
  flagged_decision_ = 0;
  end_recall();
  published_s_ = running_s_ = paused_s_ = 0;
  follow_settings();
  for (TimeChart* chart : charts_) chart->clear();
  clock_.start();
  timer_.start(kPollMs);
  redraw();
}

void ChartPanel::refresh() {
  if (!run_) return;
  if (std::exchange(recalled_, run_->moment()) != run_->moment()) {
    recalled_ ? recall(*recalled_) : end_recall();
    redraw();
  }
  // Where the run that is shown stands while the engine steps on, the view is paused, and the charts with it.
  const std::int64_t step = run_->snapshot().step;
  const bool paused = std::exchange(shown_step_, step) == step && newest_ && newest_->step > step;
  if (!paused) redraw();
}

void ChartPanel::end_recall() {
  for (TimeChart* chart : charts_) chart->end_recall();
}

void ChartPanel::redraw() {
  for (TimeChart* chart : charts_) chart->redraw();
}

TimeChart* ChartPanel::add_chart(const QString& title, ChartStyle style) {
  return charts_.emplace_back(new TimeChart(title, std::move(style)));
}

void ChartPanel::follow_settings() {
  for (TimeChart* chart : charts_) chart->set_history(workspace_.settings().monitoring);
  next_sample_s_ = running_s_;
}

void ChartPanel::flag_decisions() {
  if (!newest_->regime || newest_->regime->decisions.empty()) return;
  const std::uint64_t last = newest_->regime->decisions.back().number;
  if (std::exchange(flagged_decision_, last) == last) return;
  for (TimeChart* chart : charts_) chart->flag(running_s_);
}

void ChartPanel::poll() {
  const double elapsed_s = static_cast<double>(clock_.nsecsElapsed()) / 1e9;
  if (session_.phase() != Phase::kRunning) {
    paused_s_ = elapsed_s - running_s_;
    return;
  }
  running_s_ = elapsed_s - paused_s_;
  if (auto snapshot = session_.newest(); snapshot && snapshot != newest_) {
    newest_ = std::move(snapshot);
    published_s_ = newest_->timing.wall_s - paused_s_;
    note_step(*newest_, running_s_);
    flag_decisions();
  }
  if (running_s_ < next_sample_s_) return;
  const double rate_hz = workspace_.settings().monitoring.update_rate_hz;
  next_sample_s_ = (std::floor(running_s_ * rate_hz) + 1) / rate_hz;
  take_sample({running_s_, newest_.get(), published_s_});
}

}  // namespace voxwatch::ui
