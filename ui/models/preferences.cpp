#include "ui/models/preferences.h"

#include <QSettings>
#include <QStandardPaths>
#include <stdexcept>

namespace voxwatch::ui {

void Preferences::note_recent(const QString& site) {
  recent_sites.removeAll(site);
  recent_sites.prepend(site);
  recent_sites = recent_sites.mid(0, kMostRecentSites);
}

QString users_preferences_file() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/voxwatch/console.ini";
}

Preferences read_preferences(const QString& file) {
  const QSettings stored(file, QSettings::IniFormat);
  return {.file = file,
          .light = stored.value("theme").toString() == "light",
          .layout = stored.value("layout").toString() == "engineer" ? Layout::kEngineer : Layout::kOperator,
          .docks = stored.value("docks").toByteArray(),
          .docks_fitted = stored.value("docks_fitted", true).toBool(),
          .docks_locked = stored.value("docks_locked", true).toBool(),
          .geometry = stored.value("geometry").toByteArray(),
          .recent_sites = stored.value("recent_sites").toStringList().mid(0, Preferences::kMostRecentSites),
          .attach_address = stored.value("attach_address").toString(),
          .attach_certificate = stored.value("attach_certificate").toString()};
}

void write_preferences(const Preferences& preferences) {
  QSettings stored(preferences.file, QSettings::IniFormat);
  stored.setValue("theme", preferences.light ? "light" : "dark");
  stored.setValue("layout", preferences.layout == Layout::kEngineer ? "engineer" : "operator");
  stored.setValue("docks", preferences.docks);
  stored.setValue("docks_fitted", preferences.docks_fitted);
  stored.setValue("docks_locked", preferences.docks_locked);
  stored.setValue("geometry", preferences.geometry);
  stored.setValue("recent_sites", preferences.recent_sites);
  stored.setValue("attach_address", preferences.attach_address);
  stored.setValue("attach_certificate", preferences.attach_certificate);
  stored.sync();
  if (stored.status() == QSettings::AccessError) {
    throw std::runtime_error(preferences.file.toStdString() +
                             " cannot be written, so the layout and the recent sites will be forgotten");
  }
}

}  // namespace voxwatch::ui
