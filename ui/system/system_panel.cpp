#include "ui/system/system_panel.h"

#include <QTabWidget>
#include <QVBoxLayout>
#include <utility>

#include "ui/models/stored_series.h"
#include "ui/system/control_knobs.h"
#include "ui/system/control_page.h"
#include "ui/system/nodes_page.h"
#include "ui/system/tune_box.h"

namespace voxwatch::ui {
namespace {

std::optional<double> in_gigabytes(std::optional<double> bytes) {
  return bytes ? std::optional(*bytes / 1e9) : std::nullopt;
}

}  // namespace

SystemPanel::SystemPanel(Session& session, Workspace& workspace)
    : ChartPanel(session, workspace),
      sampled_(session),
      machine_(new QWidget),
      pages_(new QTabWidget),
      nodes_(new NodesPage) {
  auto* rows = new QVBoxLayout(machine_);
  rows->setContentsMargins(0, 4, 0, 4);
  rows->setSpacing(0);
  const QString needs_cuda = "\nIt is read from the NVIDIA driver, where the back end is CUDA.";
  tracks_ = add_row("Tracks", "", 0, "Confirmed tracks.");
  drops_ = add_row("Dropped frames", "/s", 1, "Of all cameras together.");
  cpu_ = add_row("CPU load", "%", 0, "Of the cores that Voxwatch may use, by all programs.");
  memory_ = add_row("Memory", "GB", 2, "What Voxwatch holds in the machine's memory.");
  gpu_ = add_row("GPU load", "%", 0, "The share of time in which any kernel ran." + needs_cuda);
  gpu_memory_ = add_row("GPU memory", "GB", 2, "In use by all programs." + needs_cuda);
  temperature_ = add_row("GPU temperature", "°C", 0, "Of the chip." + needs_cuda);
  power_ = add_row("GPU power", "W", 0, "Of the whole board." + needs_cuda);
  rows->addWidget(new TuneBox(workspace));
  for (TimeChart* chart : {cpu_, gpu_, temperature_}) chart->set_full_scale(100);
  for (TimeChart* chart : {tracks_, drops_}) chart->set_full_scale(5);

  scale_ = add_chart("Scale", {.unit = "%", .decimals = 0, .compact = true});
  scale_->setToolTip(
      "The mean scale at which pictures are judged. A diamond marks a decision, on every chart.");
  scale_->set_full_scale(100);
  drop_rate_ = add_chart("Drop rate", {.unit = "%", .decimals = 0, .compact = true});
  drop_rate_->setToolTip("The share of frames that is dropped on purpose.");
  drop_rate_->set_full_scale(30);
  control_ = new ControlPage(workspace, scale_, drop_rate_);
  auto* scrolled = new QScrollArea;
  scrolled->setWidget(control_);
  scrolled->setWidgetResizable(true);
  scrolled->setFrameShape(QFrame::NoFrame);

  pages_->setObjectName("system_pages");
  pages_->setDocumentMode(true);
  pages_->addTab(machine_, "Machine");
  pages_->addTab(scrolled, "Control");
  pages_->addTab(make_control_knobs(session, workspace), "Knobs");
  pages_->setTabVisible(pages_->addTab(nodes_, "Nodes"), false);
  auto* frame = new QVBoxLayout(this);
  frame->setContentsMargins(0, 0, 0, 0);
  frame->addWidget(pages_);
}

void SystemPanel::set_run(std::shared_ptr<const LiveRun> run) {
  dropped_.clear();
  control_->clear();
  pages_->setTabVisible(pages_->indexOf(nodes_), sampled_.is_attached() || sampled_.network());
  ChartPanel::set_run(std::move(run));
}

void SystemPanel::refresh() {
  ChartPanel::refresh();
  if (const auto status = sampled_.network()) {
    nodes_->show_status(*status, *sampled_.description()->site);
  } else {
    nodes_->show_reason("Nothing is known of the nodes while the engine does not answer.");
  }
}

TimeChart* SystemPanel::add_row(const QString& title, const QString& unit, int decimals,
                                const QString& help) {
  TimeChart* chart = add_chart(title, {.unit = unit, .decimals = decimals, .compact = true});
  chart->setToolTip(help);
  static_cast<QVBoxLayout*>(machine_->layout())->addWidget(chart, 1);
  return chart;
}

void SystemPanel::recall(const Moment& moment) {
  constexpr double kGigabytesInByte = 1e-9;
  for (TimeChart* chart : {scale_, drop_rate_}) chart->recall(0, {});
  tracks_->recall(0, step_series(moment, [](const StepRecord& step) { return step.tracks; }));
  drops_->recall(0, rate_series(moment, &StepRecord::dropped));
  cpu_->recall(0, load_series(moment, &SystemLoad::cpu_percent));
  memory_->recall(0, load_series(moment, &SystemLoad::process_bytes, kGigabytesInByte));
  gpu_->recall(0, load_series(moment, &SystemLoad::gpu_percent));
  gpu_memory_->recall(0, load_series(moment, &SystemLoad::gpu_used_bytes, kGigabytesInByte));
  temperature_->recall(0, load_series(moment, &SystemLoad::gpu_celsius));
  power_->recall(0, load_series(moment, &SystemLoad::gpu_watts));
}

void SystemPanel::take_sample(const Sample& sample) {
  const SystemLoad load = sampled_.load();
  cpu_->add(0, sample.time_s, load.cpu_percent);
  memory_->add(0, sample.time_s, in_gigabytes(load.process_bytes));
  gpu_->add(0, sample.time_s, load.gpu_percent);
  gpu_memory_->set_full_scale(in_gigabytes(load.gpu_total_bytes).value_or(1));
  gpu_memory_->add(0, sample.time_s, in_gigabytes(load.gpu_used_bytes));
  temperature_->add(0, sample.time_s, load.gpu_celsius);
  power_->add(0, sample.time_s, load.gpu_watts);
  if (sample.newest == nullptr) return;

  const std::shared_ptr<const Regime>& regime = sample.newest->regime;
  control_->show_regime(regime);
  if (regime) {
    scale_->add(0, sample.time_s, 100 * regime->scale);
    drop_rate_->add(0, sample.time_s, 100 * regime->drop_rate);
  }
  tracks_->add(0, sample.time_s, static_cast<double>(sample.newest->fusion.tracks.size()));
  std::int64_t dropped = 0;
  for (const CameraStatus& camera : sample.newest->cameras) dropped += camera.dropped;
  dropped_.add(dropped, sample.published_s, sample.time_s);
  if (const auto per_s = dropped_.per_s()) drops_->add(0, sample.time_s, per_s);
}

}  // namespace voxwatch::ui
