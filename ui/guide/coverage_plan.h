// A level cut through the site, from above, coloured by how well an object there is seen. It tells the
// figures under the pointer. GUI thread.
#pragma once

#include <QImage>
#include <QWidget>
#include <memory>

#include "core/coverage/coverage_map.h"
#include "ui/guide/site_draft.h"

namespace voxwatch::ui {

class CoveragePlan : public QWidget {
 public:
  enum class Measure : std::uint8_t { kPixels, kError, kCameras };

  CoveragePlan();

  // The rig has a volume, or else there is nothing to show.
  void set_slice(std::shared_ptr<const RigSurvey> rig, CoverageSlice slice);
  void set_measure(Measure measure);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  std::optional<double> figure_of(const Coverage& coverage) const;
  QString words_for(double figure) const;
  void shade();
  QRectF place() const;
  QPointF point_of(Vec3 world) const;
  void draw_rig(QPainter& painter) const;
  void draw_legend(QPainter& painter) const;
  QString words_at(QPointF point) const;

  std::shared_ptr<const RigSurvey> rig_;
  CoverageSlice slice_;
  Measure measure_ = Measure::kPixels;
  QImage bands_;                 // indexed: 0 where nothing is seen, then from worst to best
  double worst_ = 0, best_ = 0;  // the figures at the ends
  std::optional<QPointF> pointer_;
};

}  // namespace voxwatch::ui
