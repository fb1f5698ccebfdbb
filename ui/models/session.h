// The life of the engine that the console shows. It belongs to the GUI thread, which it never blocks: engines
// are opened and destroyed on a worker, in the order of asking, and poll() takes what they have finished.
#pragma once

#include <QObject>
#include <QPointer>
#include <QThreadPool>
#include <cstdint>
#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <optional>

#include "core/engine/engine.h"
#include "ui/models/site_request.h"
#include "ui/models/workspace.h"

namespace voxwatch::ui {

// kCutOff: the engine to which it is attached does not answer.
enum class Phase : std::uint8_t { kEmpty, kOpening, kRunning, kPaused, kFinished, kFailed, kCutOff };

// Called on the worker; fails by throwing.
using EngineOpener = std::function<std::unique_ptr<Engine>(const SiteRequest&)>;

class Session : public QObject {
  Q_OBJECT

 public:
  explicit Session(EngineOpener opener);
  // Waits for the engine's threads.
  ~Session() override;

  // What runs goes on until the new site has opened, so a wrong file does not end tracking.
  void open(const SiteRequest& request);
  // Closes first, as a source may not bear a second reader. The workspace's edits go into the new run.
  void restart();
  // As restart(), but from what the files now say.
  void reload();
  // Where it is attached, this only detaches.
  void close();
  // What ran before goes on.
  void cancel_opening();
  // After the site has been saved under another name.
  void rename(const std::filesystem::path& site);
  // While this holds, a site that repeats waits at its end.
  void set_repeat_held(bool held) { repeat_held_ = held; }
  // Holds the files where they are.
  void set_paused(bool paused);
  // Passes on its edits and what it inspects, from now on, and gives it the edits of other consoles.
  void follow(Workspace& workspace);
  // While this holds, edits of the settings are not passed on. The engine then catches up.
  void set_settings_held(bool held);
  // To the present engine.
  void attach(std::shared_ptr<RunTap> tap);
  // Emits whatever has happened since the last call.
  void poll();

  Phase phase() const { return phase_; }
  // Of the site that last opened.
  const std::optional<SiteRequest>& request() const { return request_; }
  bool shows_recording() const { return request_ && request_->recording; }
  // To an engine in another process.
  bool is_attached() const { return engine_ && !engine_->description().address.empty(); }
  // As a sentence; empty where the engine takes changes.
  QString why_read_only() const;
  // The machines for which opening waits; empty where there are none.
  const std::string& awaited() const { return awaited_; }
  // Null where there is no engine.
  const EngineDescription* description() const { return engine_ ? &engine_->description() : nullptr; }
  // Null where there is no engine, or no step yet.
  std::shared_ptr<const Snapshot> newest() const;
  SystemLoad load() const { return engine_ ? engine_->load() : SystemLoad{}; }
  // Null where there is no network, or no link.
  std::shared_ptr<const NetworkStatus> network() const { return engine_ ? engine_->network() : nullptr; }

 Q_SIGNALS:
  void opened(const voxwatch::EngineDescription& description);
  void open_failed(const std::exception_ptr& error);
  void reported(const voxwatch::Event& event);
  void phase_changed();
  void awaited_changed();

 private:
  struct Outcome {
    SiteRequest request;
    std::unique_ptr<Engine> engine;
    std::exception_ptr error;
    std::string error_text;
  };

  struct Wait;

  void adopt(Outcome outcome);
  void follow_engine();
  void catch_up_with_edits();
  void retire_engine();
  void abandon_opening();
  Phase present_phase() const;
  void update_phase();

  EngineOpener opener_;
  std::optional<SiteRequest> request_;
  std::unique_ptr<Engine> engine_;
  std::future<Outcome> opening_;
  std::shared_ptr<Wait> wait_;  // of that opening
  std::string awaited_;
  Tuning followed_;
  bool attached_afresh_ = false;  // since the engine was superseded
  QPointer<Workspace> workspace_;
  bool repeat_held_ = false;
  bool settings_held_ = false;
  bool open_failed_ = false;
  Phase phase_ = Phase::kEmpty;
  QThreadPool worker_;
};

}  // namespace voxwatch::ui
