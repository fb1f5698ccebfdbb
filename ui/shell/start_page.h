// Offers the demos and the recent sites. It lies over the window's panels, which keep their places under it.
// GUI thread.
#pragma once

#include <QWidget>

#include "ui/shell/site_files.h"

class QLabel;
class QMainWindow;
class QPushButton;
class QVBoxLayout;

namespace voxwatch::ui {

class StartPage : public QWidget {
 public:
  StartPage(QMainWindow& window, SiteFiles& files);

  void set_recent_sites(const QStringList& sites);
  // Empty for none.
  void set_failure(const QString& reason);
  // Whether there is a site to go back to.
  void set_site_open(bool open);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  bool event(QEvent* event) override;

 private:
  QVBoxLayout* make_demos();
  void cover_panels();

  QMainWindow& window_;
  SiteFiles& files_;
  QVBoxLayout* recent_;
  QLabel* failure_;
  QPushButton* back_;
};

}  // namespace voxwatch::ui
