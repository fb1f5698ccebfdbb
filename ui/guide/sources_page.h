// The guide's first page, on which sources are added and seen. They play only while it is shown. GUI thread.
#pragma once

#include <QTimer>
#include <QWidget>
#include <map>

#include "ui/guide/errands.h"
#include "ui/guide/site_draft.h"

class QGridLayout;
class QLabel;
class QLineEdit;
class QScrollArea;

namespace voxwatch::ui {

class SourceCard;

class SourcesPage : public QWidget {
 public:
  SourcesPage(SiteDraft& draft, Errands& errands);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QLayout* make_buttons();
  // Site files stand for their cameras, and folders are told from files on the worker.
  void add(const std::vector<std::filesystem::path>& sources);
  void add_source(const std::string& source, bool folder);
  void follow_draft();

  SiteDraft& draft_;
  Errands& errands_;
  QLineEdit* address_;
  QLabel *outcome_, *empty_;
  QScrollArea* scroll_;
  QGridLayout* grid_;
  std::map<int, SourceCard*> cards_;  // by the camera's id
  QTimer timer_;
};

}  // namespace voxwatch::ui
