// One source on the guide's first page: its picture, its name, and what it cannot tell by itself. GUI thread.
#pragma once

#include <QFrame>
#include <optional>

#include "ui/guide/errands.h"
#include "ui/guide/site_draft.h"
#include "ui/guide/source_preview.h"

class QLabel;
class QLineEdit;
class QPushButton;

namespace voxwatch::ui {

class SourceCard : public QFrame {
 public:
  static constexpr int kWidthPx = 300;

  SourceCard(SiteDraft& draft, Errands& errands, int camera_id);

  // It plays only while it is in sight.
  void poll();
  void stop() { preview_->stop(); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  int index() const { return draft_.index_of(id_); }
  const SiteCamera& camera() const { return draft_.site().cameras[index()]; }
  void connect_fields();
  void read_again();
  void take(const Look& look);

  SiteDraft& draft_;
  Errands& errands_;
  int id_;
  std::optional<SourcePreview> preview_;
  std::optional<Look> look_;
  QLineEdit *name_, *size_, *fps_;
  QLabel *size_label_, *fps_label_, *facts_, *complaint_;
  QPushButton* retry_;
};

}  // namespace voxwatch::ui
