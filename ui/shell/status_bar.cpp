#include "ui/shell/status_bar.h"

#include <QDateTime>

#include "ui/theme/labels.h"

namespace voxwatch::ui {
namespace {

// Empty where the site does not say when its time began.
QString site_clock(const LiveRun& run) {
  const auto& epoch = run.description().site->epoch;
  if (!epoch) return {};
  const QDateTime zero = QDateTime::fromString(QString::fromStdString(*epoch), Qt::ISODateWithMs);
  if (!zero.isValid()) return {};
  const QDateTime shown = zero.addMSecs(qRound64(run.snapshot().fusion.time_s * 1000));
  return "Shown: " + shown.toLocalTime().toString("yyyy-MM-dd HH:mm:ss");
}

}  // namespace

StatusBar::StatusBar() : drawing_(make_label("")), site_clock_(make_label("")), clock_(make_label("")) {
  setSizeGripEnabled(false);
  drawing_->setObjectName("drawing_path");
  drawing_->setToolTip(
      "How voxels and tracks reach the 3D view: within the GPU, by CUDA-GL interop, or by upload");
  site_clock_->setObjectName("site_clock");
  site_clock_->setToolTip("When that which is shown happened, in local time");
  clock_->setToolTip("Local time");
  for (QLabel* label : {drawing_, site_clock_, clock_}) addPermanentWidget(label);
}

void StatusBar::refresh(const LiveRun* run, const QString& drawing_path) {
  drawing_->setText(run != nullptr ? "3D view: " + drawing_path : "");
  site_clock_->setText(run != nullptr ? site_clock(*run) : "");
  site_clock_->setHidden(site_clock_->text().isEmpty());
  clock_->setText(QDateTime::currentDateTime().toString("HH:mm:ss t"));
}

void StatusBar::tell(const QString& text) {
  constexpr int kShownMs = 10'000;
  showMessage(text, kShownMs);
}

}  // namespace voxwatch::ui
