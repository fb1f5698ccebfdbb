#include "ui/shell/site_files.h"

#include <QMessageBox>
#include <utility>

#include "core/importing/metadata.h"
#include "core/simulation/scenario_file.h"
#include "ui/guide/guide_window.h"
#include "ui/models/saving.h"
#include "ui/scene/voxel_file_view.h"
#include "ui/shell/attach_dialog.h"
#include "ui/theme/dialogs.h"

namespace voxwatch::ui {

namespace fs = std::filesystem;

SiteFiles::SiteFiles(QWidget& window, Session& session, Workspace& workspace, Saved saved)
    : window_(window), session_(session), workspace_(workspace), saved_(std::move(saved)) {
  connect(&session_, &Session::opened, this, [this] {
    if (!command_line_) command_line_ = session_.request()->settings;
    if (!session_.request()->edited) ++sites_opened_;
  });
}

void SiteFiles::show_voxel_file(const fs::path& file) {
  const auto failed = [this](const std::string& reason) {
    show_failure(&window_, "The voxel file cannot be shown.", reason);
  };
  worker_.run(
      [this, file] {
        return [this, file, summary = read_voxel_file(file, kMostFileVoxels)] {
          auto* view = new VoxelFileView(to_text(file.filename()), summary, &window_);
          view->setAttribute(Qt::WA_DeleteOnClose);
          view->show();
        };
      },
      failed);
}

void SiteFiles::open(const fs::path& site) {
  if (is_voxel_file(site)) return show_voxel_file(site);
  settle_changes([this, site] { session_.open({site, command_line_.value_or(SettingsRequest{})}); });
}

void SiteFiles::open_demo(const std::string& name) {
  settle_changes([this, name] {
    SiteRequest request{.site = std::string(kBuiltInScenarioPrefix) + name, .repeat = true};
    if (command_line_) request.settings.backend = command_line_->backend;
    session_.open(request);
  });
}

void SiteFiles::start_guide() {
  if (!guide_ || guide_->isHidden()) {
    guide_ = new GuideWindow(window_, command_line_.value_or(SettingsRequest{}).backend,
                             [this](const fs::path& file, const fs::path& copy) {
                               saved_(file, copy);
                               open(file);
                             });
  }
  guide_->show();
  guide_->raise();
  guide_->activateWindow();
}

bool SiteFiles::close_guide() {
  return !guide_ || guide_->isHidden() || guide_->close();
}

void SiteFiles::choose_and_open() {
  choose_file_to_open(&window_, "Open a site", "Sites, scenarios and voxel files (*.yaml *.yml *.json *.bin)",
                      folder(), [this](const fs::path& file) { open(file); });
}

void SiteFiles::choose_recording() {
  choose_folder(&window_, "Open a recording", folder(), [this](const fs::path& chosen) { open(chosen); });
}

void SiteFiles::choose_and_attach() {
  ask_where_to_attach(window_, last_engine_, [this](const NetworkSettings& engine) {
    last_engine_ = engine;
    settle_changes([this, engine] { session_.open({.site = engine.endpoint, .attach = engine}); });
  });
}

void SiteFiles::reload() {
  settle_changes([this] { session_.reload(); });
}

void SiteFiles::close() {
  settle_changes([this] {
    ++sites_opened_;
    session_.close();
  });
}

void SiteFiles::commit_typing() const {
  QWidget* field = window_.focusWidget();
  if (field != nullptr && (field->inherits("QLineEdit") || field->inherits("QAbstractSpinBox")))
    field->clearFocus();
}

void SiteFiles::save(const Then& then) {
  commit_typing();
  if (!session_.request()) return;
  if (needs_new_file()) {
    save_as(then);
  } else {
    write(session_.request()->site, then);
  }
}

void SiteFiles::save_as(const Then& then) {
  commit_typing();
  if (!session_.request()) return;
  const fs::path suggestion = needs_new_file() ? folder() / "site.yaml" : session_.request()->site;
  choose_file_to_save(&window_, "Save the site", "Sites", suggestion,
                      [this, then, site = sites_opened_](const fs::path& file) {
                        if (site == sites_opened_) write(file, then);
                      });
}

void SiteFiles::settle_changes(const Then& then) {
  commit_typing();
  if (!session_.request() || session_.shows_recording() || session_.is_attached() ||
      !workspace_.has_unsaved_changes()) {
    then();
    return;
  }
  QMessageBox* box =
      make_message_box(&window_, "Save the changes to " + to_text(site_name(session_.request()->site)) + "?",
                       "Its settings, masks or zones have been changed.");
  box->setIcon(QMessageBox::Question);
  box->setStandardButtons(QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
  box->setDefaultButton(QMessageBox::Save);
  connect(box, &QMessageBox::finished, this, [this, then, site = sites_opened_](int answer) {
    if (site != sites_opened_) return;
    if (answer == QMessageBox::Save) save(then);
    if (answer == QMessageBox::Discard) then();
  });
  box->open();
}

// It was opened from a scenario or a metadata.json, which cannot hold it.
bool SiteFiles::needs_new_file() const {
  const fs::path& file = session_.request()->site;
  return workspace_.site()->cameras.front().source == file || is_metadata_file(file);
}

fs::path SiteFiles::folder() const {
  return session_.request() ? session_.request()->site.parent_path() : fs::path();
}

void SiteFiles::write(const fs::path& file, const Then& then) {
  const auto finish = [this, file, then, draft = workspace_.draft(),
                       site = sites_opened_](const fs::path& copy) {
    if (site == sites_opened_) {
      session_.rename(file);
      workspace_.mark_saved(draft);
    }
    saved_(file, copy);
    if (then && site == sites_opened_) settle_changes(then);  // the user may have edited meanwhile
  };
  worker_.run(
      [file, finish, site = site_to_save(workspace_.draft(), session_.request()->settings)] {
        return [finish, copy = save_site(site, file)] { finish(copy); };
      },
      [this](const std::string& reason) { show_failure(&window_, "The site has not been saved.", reason); });
}

}  // namespace voxwatch::ui
