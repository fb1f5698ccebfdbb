// Takes lenses and poses from another tool's files. It asks for what they cannot tell, and for which source
// each of their cameras is. GUI thread.
#pragma once

#include <QWidget>

#include "core/importing/importer.h"
#include "ui/guide/errands.h"
#include "ui/guide/site_draft.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QTableWidget;

namespace voxwatch::ui {

class ImportForm : public QWidget {
 public:
  // `taken` is called once the draft has taken the cameras.
  ImportForm(SiteDraft& draft, Errands& errands, std::function<void()> taken);

 protected:
  void showEvent(QShowEvent*) override { list_cameras(); }

 private:
  void begin(const std::vector<std::filesystem::path>& files);
  ImportOptions options() const;
  void read();
  void ask(bool size, bool units, bool lens);
  void show_import(ImportedSite imported);
  void list_cameras();
  void apply();

  SiteDraft& draft_;
  Errands& errands_;
  std::function<void()> taken_;
  std::vector<std::filesystem::path> files_;
  std::optional<ImportedSite> imported_;
  int readings_ = 0;
  QFormLayout* form_;
  QLineEdit* sizes_;
  QComboBox *units_, *lens_, *rows_, *first_pixel_, *images_;
  QTableWidget* table_;
  QPushButton* apply_;
  QLabel *chosen_, *outcome_;
};

}  // namespace voxwatch::ui
