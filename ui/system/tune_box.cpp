#include "ui/system/tune_box.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>

#include "core/settings/assignments.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {
namespace {

QPushButton* make_button(const char* name, const QString& text) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  return button;
}

}  // namespace

TuneBox::TuneBox(Workspace& workspace)
    : workspace_(workspace),
      goal_(new QComboBox),
      start_(make_button("start_tune", "Tune…")),
      progress_(new QProgressBar),
      cancel_(make_button("cancel_tune", "Cancel")),
      status_(make_paragraph("", "muted")),
      use_(make_button("use_tuned", "Use these settings")),
      job_({[this](int done, int trials, const QString& text) { show_progress(done, trials, text); },
            [this](TuneJob::Outcome outcome, const QString& text) { show_outcome(outcome, text); }}) {
  goal_->setObjectName("tune_goal");
  goal_->setAccessibleName("What to tune for");
  goal_->addItem("For throughput", "throughput");
  goal_->addItem("For latency", "latency");
  start_->setToolTip(
      "Searches for the settings with which this machine is fastest, and saves them.\n"
      "It loads the machine fully, so a run may drop frames meanwhile. "
      "Close the site for truer figures.");
  progress_->setObjectName("tune_progress");
  progress_->setFormat("%v of %m");
  status_->setObjectName("tune_status");

  auto* line = new QHBoxLayout;
  line->addWidget(goal_, 1);
  line->addWidget(start_);
  line->addWidget(progress_, 1);
  line->addWidget(cancel_);
  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins(10, 6, 10, 4);
  lines->setSpacing(4);
  lines->addLayout(line);
  lines->addWidget(status_);
  lines->addWidget(use_);

  connect(start_, &QPushButton::clicked, this, [this] {
    const std::filesystem::path beside = workspace_.site()->file.parent_path() / "tuned.yaml";
    choose_file_to_save(this, "Save the tuned settings", "Settings", file_.empty() ? beside : file_,
                        [this](const std::filesystem::path& file) { start(file); });
  });
  connect(cancel_, &QPushButton::clicked, this, [this] {
    say("Cancelling…");
    job_.cancel();
  });
  connect(use_, &QPushButton::clicked, this, &TuneBox::use_result);
  connect(&workspace_, &Workspace::begun, this, [this] {
    start_->setEnabled(true);
    setHidden(workspace_.is_remote());  // it would time the wrong machine
  });
  start_->setEnabled(workspace_.site() != nullptr);
  set_running(false);
  say("");
}

void TuneBox::start(const std::filesystem::path& file) {
  file_ = file;
  set_running(true);
  show_progress(0, 0, "Starting…");
  job_.start(workspace_.draft(), goal_->currentData().toString(), file);
}

void TuneBox::show_progress(int done, int trials, const QString& text) {
  progress_->setRange(0, trials);
  progress_->setValue(done);
  say(text);
}

void TuneBox::show_outcome(TuneJob::Outcome outcome, const QString& text) {
  set_running(false);
  use_->setVisible(outcome == TuneJob::Outcome::kSaved);
  if (outcome == TuneJob::Outcome::kSaved) {
    say(text + " Saved as " + to_text(file_.filename()) + ".");
  } else if (outcome == TuneJob::Outcome::kCancelled) {
    say("Tuning was cancelled, and nothing was saved.");
  } else {
    say("");
    show_failure(this, "Tuning has failed.", text.toStdString());
  }
}

void TuneBox::set_running(bool running) {
  goal_->setHidden(running);
  start_->setHidden(running);
  progress_->setHidden(!running);
  cancel_->setHidden(!running);
  use_->hide();
}

void TuneBox::say(const QString& text) {
  status_->setText(text);
  status_->setHidden(text.isEmpty());
}

void TuneBox::use_result() {
  worker_.run(
      [this, file = file_] {
        return [this, tuned = read_assignments(YamlNode::read(file))] {
          Settings settings = workspace_.settings();
          for (const Assignment& assignment : tuned) assign(assignment, settings);
          workspace_.set_settings(settings);
          use_->hide();
          say("The tuned settings take effect with a restart.");
        };
      },
      [this](const std::string& reason) {
        show_failure(this, "The tuned settings have not been read.", reason);
      });
}

}  // namespace voxwatch::ui
