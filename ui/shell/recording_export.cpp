#include "ui/shell/recording_export.h"

#include <QFileDialog>
#include <QProgressDialog>
#include <format>
#include <utility>

#include "ui/scene/view_film.h"
#include "ui/theme/dialogs.h"
#include "ui/timeline/time_words.h"

namespace voxwatch::ui {
namespace {

namespace fs = std::filesystem;

constexpr int kProgressSteps = 1000;
constexpr const char* kVideoSuffix = "mp4";

QString suffix_of(std::size_t kind) {
  return kind < export_kinds().size() ? to_text(export_kinds()[kind].extension).mid(1) : kVideoSuffix;
}

// In the order of export_kinds(), and then the video.
QStringList filters() {
  QStringList all;
  for (const ExportKind& kind : export_kinds())
    all.append(to_text(kind.title) + " (*" + to_text(kind.extension) + ")");
  return all << QString("Video of the 3D view (*.%1)").arg(kVideoSuffix);
}

// A typed extension wins over the chosen kind, which only tells apart those that share one.
std::size_t kind_of(const QString& file, std::size_t chosen) {
  const auto fits = [&](std::size_t kind) {
    return file.endsWith('.' + suffix_of(kind), Qt::CaseInsensitive);
  };
  for (std::size_t kind = 0; !fits(chosen) && kind <= export_kinds().size(); ++kind) {
    if (fits(kind)) return kind;
  }
  return chosen;
}

std::string reason_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& thrown) {
    return thrown.what();
  }
}

}  // namespace

RecordingExport::RecordingExport(QWidget& window, const Session& session, const Workspace& workspace,
                                 const Replay& replay, const SceneView& scene, Tell tell)
    : window_(window),
      session_(session),
      workspace_(workspace),
      replay_(replay),
      scene_(scene),
      tell_(std::move(tell)) {}

RecordingExport::~RecordingExport() {
  stop_.request_stop();
  delete progress_;
}

void RecordingExport::choose_and_export() {
  if (progress_) return progress_->show();
  const std::optional<TimeSpan> loop = replay_.loop();
  const QString title =
      loop ? "Export the loop, " + clock_time(loop->from_s, 1) + " to " + clock_time(loop->until_s, 1)
           : "Export the whole recording";
  auto* dialog = new QFileDialog(
      &window_, title, to_text(last_folder_.empty() ? replay_.folder().parent_path() : last_folder_));
  const auto chosen = [dialog] {
    return static_cast<std::size_t>(std::max<qsizetype>(filters().indexOf(dialog->selectedNameFilter()), 0));
  };
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilters(filters());
  dialog->setDefaultSuffix(suffix_of(0));
  dialog->selectFile(to_text(replay_.folder().filename()) + '.' + suffix_of(0));
  connect(dialog, &QFileDialog::filterSelected, this,
          [dialog, chosen] { dialog->setDefaultSuffix(suffix_of(chosen())); });
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, chosen, loop, folder = replay_.folder()](const QString& file) {
            ExportRequest request{
                .recording = folder, .out = to_path(file), .span = loop.value_or(TimeSpan{})};
            last_folder_ = request.out.parent_path();
            const std::size_t kind = kind_of(file, chosen());
            if (kind == export_kinds().size()) return export_video(request);
            request.format = export_kinds()[kind].format;
            export_tracks(std::move(request));
          });
  dialog->open();
}

void RecordingExport::export_tracks(ExportRequest request) {
  // The zones as the user now has them, so that one can be drawn afterwards.
  const EngineDescription* run = session_.description();
  if (run != nullptr && workspace_.site()->zones != run->site->zones) request.site = workspace_.site();
  begin(request.out);
  worker_.run(
      [this, request, stop = stop_.get_token()] {
        const ExportReport report = export_recording(request, stop, [this](double share) { share_ = share; });
        return [this, report, file = request.out] {
          end();
          if (report.cancelled) return;
          for (const std::string& warning : report.warnings) tell_(warning);
          tell_(std::format("Exported {} {} to {}{}", report.tracks, report.tracks == 1 ? "track" : "tracks",
                            file.string(), report.damaged_steps > 0 ? "; damaged steps were left out" : ""));
        };
      },
      [this](const std::string& reason) { fail(reason); });
}

void RecordingExport::export_video(const ExportRequest& request) {
  if (session_.description() == nullptr || request.recording != replay_.folder())
    return fail("the recording has been closed");
  EngineDescription run = *session_.description();
  run.site = workspace_.site();
  const auto finished = [this, file = request.out](const std::exception_ptr& error) {
    const bool saved = film_->saved();
    film_.release()->deleteLater();
    if (error) return fail(reason_of(error));
    end();
    if (saved) tell_("Exported the video to " + file.string());
  };
  try {
    const FilmRequest wanted{request.recording, request.out, request.span, replay_.speed()};
    film_ = std::make_unique<ViewFilm>(wanted, std::move(run), &scene_, workspace_.chosen_track(), finished);
    begin(request.out);
  } catch (const std::exception& error) {
    fail(error.what());
  }
}

// Not modal: the operator goes on watching.
void RecordingExport::begin(const fs::path& file) {
  constexpr int kTickMs = 200;
  stop_ = std::stop_source();
  share_ = 0;
  progress_ = new QProgressDialog("Exporting…", "Cancel", 0, kProgressSteps, &window_);
  progress_->setWindowTitle(to_text(file.filename()).replace("[*]", "[*][*]"));
  progress_->setAutoReset(false);
  progress_->setMinimumDuration(2 * kTickMs);
  connect(progress_, &QProgressDialog::canceled, this, [this] {
    stop_.request_stop();
    if (film_) film_->cancel();
  });
  auto* ticks = new QTimer(progress_);
  ticks->callOnTimeout(this, [this] {
    if (progress_ && !stop_.stop_requested())
      progress_->setValue(qRound(kProgressSteps * (film_ ? film_->progress() : share_.load())));
  });
  ticks->start(kTickMs);
}

void RecordingExport::end() {
  delete progress_;
}

void RecordingExport::fail(const std::string& reason) {
  end();
  show_failure(&window_, "Nothing has been exported.", reason);
}

}  // namespace voxwatch::ui
