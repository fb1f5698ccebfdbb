#include "ui/tuning/preset_bar.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QToolButton>
#include <algorithm>

#include "core/files/built_in.h"
#include "ui/models/saving.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/icons.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {
namespace {

namespace fs = std::filesystem;

// A stray turn of the wheel must not retune a running site.
class PresetChoices : public QComboBox {
 protected:
  void wheelEvent(QWheelEvent*) override {}
};

QToolButton* make_button(const QString& icon, const QString& tip) {
  auto* button = new QToolButton;
  button->setObjectName(icon + "_button");
  button->setIcon(themed_icon(icon));
  button->setToolTip(tip);
  button->setAccessibleName(tip);
  return button;
}

}  // namespace

PresetBar::PresetBar(Workspace& workspace)
    : workspace_(workspace),
      choices_(new PresetChoices),
      undo_(make_button("undo", "Undo (Ctrl+Z)")),
      redo_(make_button("redo", "Redo (Ctrl+Shift+Z)")) {
  for (const std::string& name : built_in_names("presets")) {
    presets_.push_back(built_in_preset(name));
    choices_->addItem(QString::fromStdString(name));
  }
  choices_->setObjectName("preset");
  choices_->setToolTip("Sets the knobs as that preset has them");
  choices_->setFocusPolicy(Qt::StrongFocus);
  choices_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  connect(choices_, &QComboBox::activated, this,
          [this](int index) { workspace_.set_preset(presets_[index]); });
  connect(undo_, &QToolButton::clicked, &workspace_, &Workspace::undo);
  connect(redo_, &QToolButton::clicked, &workspace_, &Workspace::redo);

  reset_ = add_command("reset_settings", "Reset to the preset", "Set every knob as the preset has it",
                       [this] { workspace_.set_preset(workspace_.preset()); });
  revert_ = add_command("revert_settings", "Revert to the saved settings", "Masks and zones stay as they are",
                        [this] { workspace_.set_settings(workspace_.saved().settings); });
  add_command("load_preset", "Load preset…", "Any file that --config reads", [this] {
    choose_file_to_open(this, "Load a preset", "Presets", folder_,
                        [this](const fs::path& file) { load(file); });
  });
  add_command("save_preset", "Save as preset…", "A file that --config reads", [this] {
    choose_file_to_save(this, "Save a preset", "Presets", folder_ / "preset.yaml",
                        [this](const fs::path& file) { save(file); });
  });
  QToolButton* more = make_button("more", "Reset, load and save");
  more->setMenu(new QMenu(more));
  more->menu()->addActions(actions());
  more->setPopupMode(QToolButton::InstantPopup);

  auto* line = new QHBoxLayout(this);
  line->setContentsMargins(0, 0, 0, 0);
  line->setSpacing(4);
  line->addWidget(make_label("Preset"));
  line->addWidget(choices_, 1);
  for (QToolButton* button : {undo_, redo_, more}) line->addWidget(button);

  connect(&workspace_, &Workspace::draft_changed, this, &PresetBar::show_state);
  show_state();
}

QAction* PresetBar::add_command(const char* name, const QString& text, const QString& tip,
                                const std::function<void()>& act) {
  QAction* command = addAction(text, this, act);
  command->setObjectName(name);
  command->setToolTip(tip);
  return command;
}

void PresetBar::load(const fs::path& file) {
  folder_ = file.parent_path();
  worker_.run(
      [this, file] { return [this, preset = read_preset_file(file)] { workspace_.set_preset(preset); }; },
      [this](const std::string& reason) { show_failure(this, "The preset has not been loaded.", reason); });
}

void PresetBar::save(const fs::path& file) {
  folder_ = file.parent_path();
  worker_.run(
      [this, file, draft = workspace_.draft()] {
        save_preset(draft, file);
        return [this, preset = Preset{file.filename(), draft.settings}] {
          // Adopting it must not take back what was changed while it was being written.
          if (differing_knobs(preset.values, workspace_.settings()).empty()) workspace_.set_preset(preset);
        };
      },
      [this](const std::string& reason) { show_failure(this, "The preset has not been saved.", reason); });
}

void PresetBar::show_state() {
  const Preset& preset = workspace_.preset();
  const auto index = std::ranges::find(presets_, preset.name, &Preset::name) - presets_.begin();
  if (index == std::ssize(presets_)) {
    presets_.emplace_back();
    choices_->addItem(QString::fromStdString(preset.name));
  }
  presets_[index] = preset;
  choices_->setCurrentIndex(static_cast<int>(index));

  const Settings& settings = workspace_.settings();
  for (QAction* command : actions()) command->setEnabled(workspace_.site() != nullptr);
  undo_->setEnabled(workspace_.can_undo());
  redo_->setEnabled(workspace_.can_redo());
  const bool free = !workspace_.is_locked();
  choices_->setEnabled(free);
  findChild<QAction*>("load_preset")->setEnabled(free && workspace_.site());
  reset_->setEnabled(free && !differing_knobs(settings, with_preset(settings, preset)).empty());
  revert_->setEnabled(free && !differing_knobs(settings, workspace_.saved().settings).empty());
}

}  // namespace voxwatch::ui
