#include "ui/models/session.h"

#include <chrono>
#include <mutex>
#include <utility>

#include "core/engine/network_status.h"
#include "core/remote/remote_engine.h"
#include "ui/models/stored_run.h"

namespace voxwatch::ui {
namespace {

Event opening_notice(const SiteRequest& request, const EngineDescription& description) {
  const std::string act =
      request.attach ? "Attached to " + description.address : "Opened " + site_name(request.site);
  return {EventKind::kNotice, act + ": " + std::to_string(description.site->cameras.size()) +
                                  (request.recording ? " cameras, recorded on " : " cameras, on ") +
                                  description.backend + " (" + description.backend_detail + ")"};
}

Contact contact_of(const Engine* engine) {
  const auto* remote = dynamic_cast<const RemoteEngine*>(engine);
  return remote != nullptr ? remote->contact() : Contact::kWhole;
}

}  // namespace

// Shared with the worker.
struct Session::Wait {
  std::mutex mutex;
  std::string what;
  bool wanted = true;
};

Session::Session(EngineOpener opener) : opener_(std::move(opener)) {
  worker_.setMaxThreadCount(1);
}

Session::~Session() {
  abandon_opening();
  retire_engine();
  worker_.waitForDone();
}

void Session::open(const SiteRequest& request) {
  abandon_opening();
  std::promise<Outcome> promise;
  opening_ = promise.get_future();
  wait_ = std::make_shared<Wait>();
  worker_.start([this, request, wait = wait_, promise = std::move(promise)]() mutable {
    Outcome outcome{.request = request};
    outcome.request.keep_waiting = [wait](const std::string& what) {
      const std::scoped_lock lock(wait->mutex);
      wait->what = what;
      return wait->wanted;
    };
    try {
      const auto folder = request.attach ? std::nullopt : recording_folder(request.site);
      outcome.engine = folder ? open_stored_run(*folder) : opener_(outcome.request);
      if (folder) outcome.request = {.site = *folder, .settings = request.settings, .recording = true};
    } catch (const std::exception& error) {
      outcome.error = std::current_exception();
      outcome.error_text = error.what();
    }
    promise.set_value(std::move(outcome));
  });
  update_phase();
}

void Session::restart() {
  if (!request_ || request_->attach) return;
  SiteRequest request = *request_;
  if (workspace_ && workspace_->site()) request.edited = {workspace_->site(), workspace_->settings()};
  retire_engine();
  open(request);
}

void Session::reload() {
  if (!request_) return;
  SiteRequest request = *request_;
  request.edited.reset();
  retire_engine();
  open(request);
}

void Session::close() {
  abandon_opening();
  retire_engine();
  request_.reset();
  open_failed_ = false;
  update_phase();
}

void Session::cancel_opening() {
  if (attached_afresh_) return close();  // what it showed is gone for good
  abandon_opening();
  open_failed_ = request_.has_value();  // a restart has closed the engine
  update_phase();
}

void Session::rename(const std::filesystem::path& site) {
  if (request_) request_->site = site;
}

void Session::set_paused(bool paused) {
  if (engine_) engine_->set_paused(paused);
  update_phase();
}

void Session::follow(Workspace& workspace) {
  workspace_ = &workspace;
  connect(&workspace, &Workspace::settings_edited, this, [this, &workspace] {
    if (engine_ && !settings_held_) engine_->retune(workspace.settings());
  });
  connect(&workspace, &Workspace::site_edited, this, [this, &workspace] {
    if (engine_) engine_->revise(workspace.site());
  });
  connect(&workspace, &Workspace::inspection_changed, this, [this, &workspace] {
    if (engine_) engine_->inspect(workspace.inspection());
  });
}

void Session::set_settings_held(bool held) {
  if (std::exchange(settings_held_, held) && !held && engine_ && workspace_)
    engine_->retune(workspace_->settings());
}

void Session::attach(std::shared_ptr<RunTap> tap) {
  if (engine_) engine_->attach(std::move(tap));
}

void Session::poll() {
  if (opening_.valid() && opening_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    adopt(opening_.get());
  }
  // Read before the events, so that a restart loses none of the last ones.
  const bool finished = present_phase() == Phase::kFinished;
  if (engine_) {
    for (const Event& event : engine_->take_events()) Q_EMIT reported(event);
  }
  follow_engine();
  if (finished && request_->repeat && !repeat_held_ && !opening_.valid()) restart();
  update_phase();
}

QString Session::why_read_only() const {
  if (!is_attached()) return {};
  const Phase phase = present_phase();
  if (phase == Phase::kCutOff) return "Nothing can be changed while the engine does not answer.";
  if (phase == Phase::kFinished || phase == Phase::kFailed) return "The engine has ended.";
  if (description()->may_change) return {};
  return request_->attach && !request_->attach->certificate.empty()
             ? "Changes need the operator's certificate."
             : "It takes no changes, as its network.allow_changes is off.";
}

std::shared_ptr<const Snapshot> Session::newest() const {
  return engine_ ? engine_->newest() : nullptr;
}

void Session::adopt(Outcome outcome) {
  open_failed_ = !outcome.engine;
  if (open_failed_) {
    Q_EMIT reported({EventKind::kFault, outcome.error_text});
    Q_EMIT open_failed(outcome.error);
    return;
  }
  retire_engine();
  engine_ = std::move(outcome.engine);
  if (request_ && outcome.request.edited) outcome.request.site = request_->site;  // it may have been renamed
  const bool another_site = !request_ || request_->site != outcome.request.site;
  request_ = std::move(outcome.request);
  if (another_site) Q_EMIT reported(opening_notice(*request_, engine_->description()));
  Q_EMIT opened(engine_->description());
  catch_up_with_edits();
  engine_->start();
}

void Session::follow_engine() {
  if (contact_of(engine_.get()) == Contact::kSuperseded && !opening_.valid() &&
      !std::exchange(attached_afresh_, true))
    open(SiteRequest(*request_));
  if (!workspace_ || !engine_) return;
  workspace_->set_lock(why_read_only());
  if (settings_held_ || !engine_->network()) return;
  const Tuning now = engine_->tuning();
  if (!now.settings || (now.settings == followed_.settings && now.site == followed_.site)) return;
  followed_ = now;
  workspace_->follow(now);
}

// The user may have gone on editing while the engine restarted.
void Session::catch_up_with_edits() {
  if (!workspace_ || !request_->edited) return;
  if (workspace_->site() != request_->edited->site) engine_->revise(workspace_->site());
  if (!differing_knobs(workspace_->settings(), request_->edited->settings).empty()) {
    engine_->retune(workspace_->settings());
  }
}

void Session::retire_engine() {
  settings_held_ = attached_afresh_ = false;
  followed_ = {};
  if (engine_) worker_.start([engine = std::move(engine_)]() mutable { engine.reset(); });
}

// The worker takes the superseded engine itself, and so is the one to destroy it.
void Session::abandon_opening() {
  if (!opening_.valid()) return;
  const std::scoped_lock lock(wait_->mutex);
  wait_->wanted = false;
  worker_.start([opening = std::move(opening_)]() mutable { opening.get(); });
}

Phase Session::present_phase() const {
  if (!engine_) {
    if (opening_.valid()) return Phase::kOpening;
    return open_failed_ ? Phase::kFailed : Phase::kEmpty;
  }
  const EngineState state = engine_->state();
  const bool ended = state > EngineState::kPaused;
  if (!ended && contact_of(engine_.get()) != Contact::kWhole) return Phase::kCutOff;
  switch (state) {
    case EngineState::kReady:
    case EngineState::kRunning:
      return Phase::kRunning;
    case EngineState::kPaused:
      return Phase::kPaused;
    case EngineState::kFinished:
    case EngineState::kStopped:
      return Phase::kFinished;
    case EngineState::kFailed:
      break;
  }
  return Phase::kFailed;
}

void Session::update_phase() {
  const Phase phase = present_phase();
  if (std::exchange(phase_, phase) != phase) Q_EMIT phase_changed();
  std::string awaited;
  if (opening_.valid()) {
    const std::scoped_lock lock(wait_->mutex);
    awaited = wait_->what;
  }
  if (std::exchange(awaited_, awaited) != awaited) Q_EMIT awaited_changed();
}

}  // namespace voxwatch::ui
