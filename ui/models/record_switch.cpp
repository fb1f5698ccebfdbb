#include "ui/models/record_switch.h"

#include <QDateTime>
#include <QFile>
#include <QStandardPaths>
#include <format>
#include <utility>

#include "core/simulation/scenario_file.h"

namespace voxwatch::ui {
namespace {

namespace fs = std::filesystem;

fs::path unused_name(const fs::path& home, const std::string& name) {
  std::error_code unreadable;
  fs::path folder = home / name;
  for (int count = 2; fs::exists(folder, unreadable); ++count)
    folder = home / std::format("{}_{}", name, count);
  return fs::absolute(folder);
}

std::string summary_of(const RecorderStatus& status, const fs::path& folder) {
  const TimeSpan stored = status.stored.value_or(TimeSpan{0, 0});
  return std::format("Recorded {:.1f} s in {}: {:.1f} MB{}", stored.until_s - stored.from_s, folder.string(),
                     static_cast<double>(status.bytes) / 1e6, status.gaps > 0 ? ", with gaps" : "");
}

}  // namespace

RecordSwitch::RecordSwitch(Session& session, Workspace& workspace)
    : session_(session), workspace_(workspace) {
  connect(&session, &Session::opened, this, &RecordSwitch::stop);
  connect(&session, &Session::phase_changed, this, [this] {
    if (!can_start()) stop();
  });
}

fs::path RecordSwitch::home() const {
  if (!home_.empty()) return home_;
  const auto& request = session_.request();
  if (request && !request->site.native().starts_with(kBuiltInScenarioPrefix))
    return request->site.parent_path() / "recordings";
  const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
  return fs::path(QFile::encodeName(documents).toStdString()) / "Voxwatch";
}

bool RecordSwitch::can_start() const {
  return !session_.is_attached() &&
         (session_.phase() == Phase::kRunning || session_.phase() == Phase::kPaused);
}

void RecordSwitch::start() {
  if (is_on() || !can_start() || session_.description() == nullptr) return;
  stop();
  starting_ = true;
  const std::string name = QDateTime::currentDateTime().toString("yyyy-MM-dd_HH-mm-ss").toStdString();
  worker_.run(
      [this, name, home = home(), run = *session_.description(), settings = workspace_.settings().recording,
       stops = stops_] {
        const fs::path folder = unused_name(home, name);
        return [this, folder, stops, recorder = std::make_shared<Recorder>(run, folder, settings)] {
          if (stops != stops_) return close(recorder, folder);
          starting_ = false;
          recorder_ = recorder;
          folder_ = folder;
          session_.attach(recorder->tap());
          Q_EMIT reported({EventKind::kNotice, "Recording in " + folder.string()});
          Q_EMIT begun(folder);
          Q_EMIT changed();
        };
      },
      [this, stops = stops_](const std::string& reason) {
        if (stops == stops_) starting_ = false;
        Q_EMIT reported({EventKind::kFault, "Nothing is being recorded: " + reason});
        Q_EMIT changed();
      });
  Q_EMIT changed();
}

void RecordSwitch::stop() {
  ++stops_;
  starting_ = false;
  if (recorder_) close(std::exchange(recorder_, nullptr), folder_);
  Q_EMIT changed();
}

bool RecordSwitch::is_on() const {
  return starting_ || (recorder_ && recorder_->status().ending == Ending::kGrowing);
}

std::optional<RecorderStatus> RecordSwitch::status() const {
  return recorder_ ? std::optional(recorder_->status()) : std::nullopt;
}

void RecordSwitch::close(std::shared_ptr<Recorder> recorder, const fs::path& folder) {
  recorder->stop();
  worker_.run(
      [this, recorder = std::move(recorder), folder] {
        while (!recorder->wait(1)) continue;
        return [this, folder, status = recorder->status()] {
          Q_EMIT reported({EventKind::kNotice, summary_of(status, folder)});
          if (!status.cause.empty()) Q_EMIT reported({EventKind::kNotice, status.cause});
        };
      },
      [this](const std::string& reason) { Q_EMIT reported({EventKind::kFault, reason}); });
}

}  // namespace voxwatch::ui
