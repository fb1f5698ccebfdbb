// What the console remembers of its user from one start to the next. Reading and writing touch a file: do
// neither on the GUI thread while a window is open.
#pragma once

#include <QByteArray>
#include <QStringList>
#include <cstdint>

namespace voxwatch::ui {

enum class Layout : std::uint8_t { kOperator, kEngineer };

struct Preferences {
  static constexpr int kMostRecentSites = 8;

  QString file;  // where they are kept; empty for nowhere
  bool light = false;
  Layout layout = Layout::kOperator;
  QByteArray docks;          // QMainWindow's state; empty for the layout as it comes
  bool docks_fitted = true;  // their sizes follow the window and the site, until the user sets one
  bool docks_locked = true;
  QByteArray geometry;
  QStringList recent_sites;                    // newest first
  QString attach_address, attach_certificate;  // as last used

  void note_recent(const QString& site);
};

QString users_preferences_file();
// The defaults, where the file is missing or damaged.
Preferences read_preferences(const QString& file);
// Throws std::runtime_error.
void write_preferences(const Preferences& preferences);

}  // namespace voxwatch::ui
