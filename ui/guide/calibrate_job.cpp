#include "ui/guide/calibrate_job.h"

#include <sys/prctl.h>

#include <QCoreApplication>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <csignal>
#include <utility>

#include "core/files/output_file.h"
#include "core/site/site_file.h"
#include "ui/theme/dialogs.h"

namespace voxwatch::ui {
namespace {

constexpr const char* kSolved = "solved.yaml";

// Gives the program's arguments.
QStringList write_inputs(const CalibrateRequest& request, const QTemporaryDir& folder) {
  if (!folder.isValid())
    throw std::runtime_error("there is no temporary folder: " + folder.errorString().toStdString());
  const QString site = folder.filePath("site.yaml");
  write_site(request.site, to_path(site));
  QStringList arguments{"calibrate", site, "--json", "--out=" + folder.filePath(kSolved)};
  for (const auto& [option, text] : request.tables) {
    const QString name = folder.filePath(option + ".csv");
    OutputFile file(to_path(name));
    file.write(text.toStdString());
    file.commit();
    arguments.append("--" + option + "=" + name);
  }
  return arguments + request.options;
}

// A place in a file that the user has never seen is no help.
QString without_places_in(const QString& folder, QString text) {
  return text.remove(QRegularExpression(QRegularExpression::escape(folder) + R"(/\w+\.\w+(:\d+)*: )"));
}

}  // namespace

CalibrateJob::CalibrateJob(Errands& errands, std::string backend)
    : errands_(errands), backend_(std::move(backend)) {
  process_.setProgram(QCoreApplication::applicationDirPath() + "/voxwatch-calibrate");
  process_.setReadChannel(QProcess::StandardError);
  process_.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
  connect(&process_, &QProcess::readyRead, this, &CalibrateJob::read_lines);
  connect(&process_, &QProcess::finished, this, &CalibrateJob::collect);
  connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart)
      fail(process_.program() + " cannot be started: " + process_.errorString());
  });
}

CalibrateJob::~CalibrateJob() {
  process_.disconnect(this);
  process_.kill();
  process_.waitForFinished();
}

void CalibrateJob::start(const CalibrateRequest& request, Then then) {
  if (std::exchange(running_, true)) return;
  then_ = std::move(then);
  complaint_.clear();
  Q_EMIT running_changed();
  Q_EMIT progressed(0, "Starting…");
  errands_.after_previews(
      [this, request] {
        auto folder = std::make_shared<QTemporaryDir>();
        QStringList arguments = write_inputs(request, *folder);
        return [this, folder, arguments]() mutable {
          folder_ = folder;
          if (!then_) return finish({});
          if (!backend_.empty()) arguments.append("--backend=" + QString::fromStdString(backend_));
          process_.setArguments(arguments);
          process_.start();
        };
      },
      [this](const std::string& reason) { fail(QString::fromStdString(reason)); });
}

// All that it writes is in the temporary folder, so it has nothing to put in order.
void CalibrateJob::cancel() {
  then_ = nullptr;
  process_.kill();
}

void CalibrateJob::read_lines() {
  static const QRegularExpression kProgress(R"(^\[ *(\d+)%\] (.*))");
  static const QString kOwnName = "voxwatch: ";
  while (process_.canReadLine()) {
    const QString line = without_places_in(folder_->path(), QString::fromUtf8(process_.readLine()).trimmed());
    if (const QRegularExpressionMatch match = kProgress.match(line); match.hasMatch()) {
      const int percent = match.captured(1).toInt();
      Q_EMIT progressed(percent, percent < 100 ? match.captured(2) : "Done");
    } else if (!line.startsWith(kOwnName + "warning")) {
      complaint_.append(line.startsWith(kOwnName) ? line.mid(kOwnName.size()) : line);
    }
  }
}

void CalibrateJob::collect() {
  read_lines();
  if (!then_) return finish({});
  const auto report = parse_report(process_.readAllStandardOutput());
  if (!report) {
    const bool crashed = process_.exitStatus() == QProcess::CrashExit;
    return fail(crashed ? "the calibration ended abruptly, perhaps for want of memory"
                        : complaint_.join(' '));
  }
  errands_.files.run(
      [this, whole = *report, folder = folder_]() mutable {
        if (whole.failure.isEmpty()) whole.site = read_site(to_path(folder->filePath(kSolved)));
        for (QString& warning : whole.warnings) warning = without_places_in(folder->path(), warning);
        return [this, whole] { finish(whole); };
      },
      [this](const std::string& reason) { fail(QString::fromStdString(reason)); });
}

void CalibrateJob::fail(const QString& reason) {
  finish({.failure = reason});
}

void CalibrateJob::finish(const CalibrationReport& report) {
  errands_.files.run(
      [folder = std::exchange(folder_, nullptr)] {
        if (folder) folder->remove();
        return nullptr;
      },
      [](const std::string&) {});
  running_ = false;
  Q_EMIT running_changed();
  if (const Then then = std::exchange(then_, nullptr)) then(report);
}

}  // namespace voxwatch::ui
