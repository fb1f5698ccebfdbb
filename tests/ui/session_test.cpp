#include "ui/models/session.h"

#include <QSignalSpy>
#include <optional>
#include <semaphore>

#include "tests/ui/scripted_engine.h"
#include "tests/ui/suite.h"

namespace voxwatch::testing {

using ui::Phase;

class SessionTest : public QObject {
  Q_OBJECT

  // The nth engine to open plays the nth script.
  std::unique_ptr<Engine> open(const ui::SiteRequest& request) {
    if (request.site == "slow.yaml") slow_site_.acquire();
    if (request.site == "wrong.yaml") throw InputError("wrong.yaml:3: no cameras");
    first_was_closed_ = scripts_[0]->destroyed();
    return scripted_engine(scripts_.at(opened_++));
  }

  Phase polled_phase() {
    session_->poll();
    return session_->phase();
  }

  std::vector<std::shared_ptr<Script>> scripts_;
  std::atomic<int> opened_ = 0;
  std::atomic<bool> first_was_closed_ = false;
  std::binary_semaphore slow_site_{0};
  std::optional<ui::Session> session_;

 private Q_SLOTS:
  void init() {
    scripts_ = {std::make_shared<Script>(rig()), std::make_shared<Script>(rig())};
    opened_ = 0;
    session_.emplace([this](const ui::SiteRequest& request) { return open(request); });
  }

  void cleanup() { session_.reset(); }

  void a_slow_site_does_not_hold_up_the_caller() {
    session_->open({"slow.yaml"});
    const Phase while_held = polled_phase();
    slow_site_.release();
    QCOMPARE(while_held, Phase::kOpening);
    QTRY_COMPARE(polled_phase(), Phase::kRunning);
    QCOMPARE(scripts_[0]->state.load(), EngineState::kRunning);
  }

  void a_superseded_site_never_starts() {
    const QSignalSpy opened(&*session_, &ui::Session::opened);
    session_->open({"slow.yaml"});
    session_->open({"second.yaml"});
    slow_site_.release();
    QTRY_COMPARE(polled_phase(), Phase::kRunning);
    QCOMPARE(opened.count(), 1);
    QVERIFY(session_->request()->site == "second.yaml");
    QCOMPARE(scripts_[0]->state.load(), EngineState::kReady);
    QVERIFY(scripts_[0]->destroyed());
    QVERIFY(scripts_[0]->destroyed_on != std::this_thread::get_id());
  }

  void a_first_site_that_is_wrong_is_a_failure() {
    const QSignalSpy failed(&*session_, &ui::Session::open_failed);
    session_->open({"wrong.yaml"});
    QTRY_COMPARE(polled_phase(), Phase::kFailed);
    QCOMPARE(failed.count(), 1);
    QVERIFY(!session_->request());
  }

  void a_restart_closes_the_sources_before_it_opens_them() {
    session_->open({"site.yaml"});
    QTRY_COMPARE(polled_phase(), Phase::kRunning);
    session_->restart();
    QTRY_COMPARE(polled_phase(), Phase::kRunning);
    QCOMPARE(opened_.load(), 2);
    QVERIFY(first_was_closed_);
  }

  void a_site_stays_finished() {
    session_->open({"site.yaml"});
    QTRY_COMPARE(polled_phase(), Phase::kRunning);
    scripts_[0]->state = EngineState::kFinished;
    QCOMPARE(polled_phase(), Phase::kFinished);
  }

  void the_demo_starts_again_and_its_last_words_are_heard() {
    session_->open({.site = "demo", .repeat = true});
    QTRY_COMPARE(polled_phase(), Phase::kRunning);
    const QSignalSpy reported(&*session_, &ui::Session::reported);
    scripts_[0]->events = {{EventKind::kNotice, "the end"}};
    scripts_[0]->state = EngineState::kFinished;
    QCOMPARE(polled_phase(), Phase::kOpening);
    QCOMPARE(reported.count(), 1);
    QTRY_COMPARE(polled_phase(), Phase::kRunning);
    QCOMPARE(scripts_[1]->state.load(), EngineState::kRunning);
  }

  void closing_while_a_site_opens_leaves_no_engine() {
    session_->open({"slow.yaml"});
    slow_site_.release();
    session_.reset();
    QVERIFY(scripts_[0]->destroyed());
  }
};

const bool kSessionAdded = add_suite<SessionTest>("session");

}  // namespace voxwatch::testing

#include "session_test.moc"
