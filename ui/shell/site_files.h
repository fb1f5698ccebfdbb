// Opens, saves and closes sites for the user, and asks before anything would lose unsaved changes. Nothing
// here waits: what follows a dialog or a save is passed in as `then`. GUI thread.
#pragma once

#include <QObject>
#include <QPointer>
#include <filesystem>
#include <functional>
#include <optional>

#include "ui/models/file_worker.h"
#include "ui/models/session.h"

class QWidget;

namespace voxwatch::ui {

class SiteFiles : public QObject {
 public:
  using Then = std::function<void()>;
  // `copy` is where the file that it replaced has been kept, if there was one.
  using Saved = std::function<void(const std::filesystem::path& file, const std::filesystem::path& copy)>;

  SiteFiles(QWidget& window, Session& session, Workspace& workspace, Saved saved);

  // A site runs with the settings of the command line; a demo takes only its back end.
  void open(const std::filesystem::path& site);
  void open_demo(const std::string& name);
  // Or brings it to the front. The site that it saves is opened.
  void start_guide();
  // False where it has work to lose, and asks.
  bool close_guide();
  void choose_and_open();
  void choose_recording();
  // Asks for an engine that runs already.
  void choose_and_attach();
  // What that dialog offers.
  void offer_engine(const NetworkSettings& settings) { last_engine_ = settings; }
  void reload();
  void close();

  // A scenario has no place for masks or zones, so it is saved as a site that names it.
  void save(const Then& then = {});
  void save_as(const Then& then = {});
  // Goes on at once where nothing is unsaved; otherwise once it is saved or given up.
  void settle_changes(const Then& then);
  // A value that has been typed counts as an edit, entered or not.
  void commit_typing() const;

 private:
  void show_voxel_file(const std::filesystem::path& file);
  bool needs_new_file() const;
  std::filesystem::path folder() const;
  void write(const std::filesystem::path& file, const Then& then);

  QWidget& window_;
  Session& session_;
  Workspace& workspace_;
  Saved saved_;
  std::optional<SettingsRequest> command_line_;
  NetworkSettings last_engine_;
  QPointer<QWidget> guide_;
  int sites_opened_ =
      0;  // tells whether a dialog's answer or a finished save is still about the present site
  FileWorker worker_;
};

}  // namespace voxwatch::ui
