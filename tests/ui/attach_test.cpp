// The real window, attached to a service in a real process.
#include <QDialogButtonBox>
#include <QLabel>
#include <QTabWidget>
#include <QTreeWidget>

#include "core/remote/remote_engine.h"
#include "tests/support/service.h"
#include "tests/ui/desktop.h"
#include "tests/ui/suite.h"
#include "ui/feeds/feed_health.h"
#include "ui/shell/status_strip.h"
#include "ui/system/nodes_page.h"

namespace voxwatch::testing {

class AttachTest : public QObject {
  Q_OBJECT

  static QString text_of(Desktop& desktop, const char* label) { return desktop.named<QLabel>(label).text(); }
  static bool enabled(Desktop& desktop, const char* action) {
    return desktop.named<QAction>(action).isEnabled();
  }
  static QLineEdit& field_of(Desktop& desktop, const char* key) {
    return *desktop.named(key).findChild<QLineEdit*>();
  }
  static void attach(Desktop& desktop, const NetworkSettings& engine) {
    desktop.open({.site = engine.endpoint, .attach = engine});
  }
  static bool sees_tracks(Desktop& desktop) {
    const ui::LiveRun* run = desktop.window().run();
    return run != nullptr && !run->snapshot().fusion.tracks.empty() && run->snapshot().cameras[0].preview &&
           desktop.session().phase() == ui::Phase::kRunning;
  }

 private Q_SLOTS:
  void a_watcher_attaches_from_the_start_page_and_can_change_nothing() {
    Service service;
    service.start({service.make_certificates()});
    Desktop desktop;
    Desktop::click(desktop.named("start_attach"));
    desktop.named<QLineEdit>("attach_certificate").setText(service.way_in("watcher").certificate.c_str());
    Desktop::type(desktop.named<QLineEdit>("attach_address"), "nowhere");
    QVERIFY(text_of(desktop, "attach_refusal").contains("HOST:PORT"));
    desktop.open_by(
        [&] { Desktop::type(desktop.named<QLineEdit>("attach_address"), service.address.c_str()); });
    QTRY_VERIFY(sees_tracks(desktop));

    QVERIFY(Desktop::in_sight(desktop.named("link_strip")));
    QCOMPARE(text_of(desktop, "link_state"), "READ-ONLY");
    for (const char* label : {"link_detail", "tuning_rights", "zone_note"})
      QVERIFY2(text_of(desktop, label).contains("operator's certificate"), label);
    for (const char* action : {"edit_masks", "add_box", "hold", "record", "save", "restart", "test_alert"})
      QVERIFY2(!enabled(desktop, action), action);
    QVERIFY(desktop.named<QAction>("record").toolTip().contains("--record"));
    QVERIFY(!field_of(desktop, "tracking.gate_sigma").isEnabled());
    QCOMPARE(field_of(desktop, "network.certificate").text(), "private");

    desktop.press("Ctrl+Shift+T");
    QVERIFY(desktop.named("link_strip").isHidden());
    QVERIFY(Desktop::in_sight(desktop.named("start_page")));
    desktop.open({desktop.scenario});
    for (const char* action : {"edit_masks", "add_box", "hold", "record", "save", "restart", "test_alert"})
      QTRY_VERIFY2(enabled(desktop, action), action);
    QVERIFY(!desktop.named<QTabWidget>("system_pages").isTabVisible(3));
    QCOMPARE(service.stop().status, 0);
  }

  void an_operators_changes_and_those_of_another_meet_in_the_panels() {
    Service service;
    service.start({"network.allow_changes=true"});
    Desktop desktop;
    attach(desktop, service.way_in());
    const auto other = attach_to_engine(service.way_in(), {});
    QCOMPARE(text_of(desktop, "link_state"), "ATTACHED");
    QVERIFY(!field_of(desktop, "motion.binning").isEnabled());
    desktop.click_tab("Tuning");
    Desktop::type(field_of(desktop, "tracking.gate_sigma"), "6.5");
    desktop.named<QAction>("add_box").trigger();
    QTRY_COMPARE(other->tuning().site->zones.size(), 1U);
    QTRY_COMPARE(other->tuning().settings->tracking.gate_sigma, 6.5);
    desktop.named<QAction>("undo").trigger();
    QTRY_VERIFY(other->tuning().site->zones.empty());

    Settings settings = *other->tuning().settings;
    settings.tracking.coast_s = 2.5;
    other->retune(settings);
    QTRY_COMPARE(field_of(desktop, "tracking.coast_s").text(), "2.5");
    QCOMPARE(field_of(desktop, "tracking.gate_sigma").text(), "6.5");
    QVERIFY(!desktop.window().isWindowModified());

    desktop.click_tab("System");
    desktop.named<QTabWidget>("system_pages").setCurrentIndex(3);
    QTRY_VERIFY(text_of(desktop, "network_summary").contains("2 consoles"));
  }

  void a_console_that_serves_shows_the_changes_of_those_attached_to_it() {
    const Service place;
    Desktop desktop;
    desktop.open({desktop.scenario,
                  {.sets = {"network.serve=true", "network.allow_changes=true",
                            "network.endpoint=" + place.address}}});
    const auto other = attach_to_engine(place.way_in(), {});
    Settings settings = *other->tuning().settings;
    settings.tracking.coast_s = 2.5;
    other->retune(settings);
    QTRY_COMPARE(desktop.workspace().settings().tracking.coast_s, 2.5);
    desktop.open_by([&] { desktop.session().restart(); });
    QCOMPARE(desktop.session().description()->settings.tracking.coast_s, 2.5);
  }

  void a_service_that_dies_is_no_empty_sky_and_is_found_again() {
    Service service;
    service.start({"network.allow_changes=true"});
    Desktop desktop;
    attach(desktop, service.way_in());
    QTRY_VERIFY(sees_tracks(desktop));
    service.kill();
    QTRY_COMPARE(text_of(desktop, "link_state"), "NO LINK");
    QCOMPARE(ui::status_of(desktop.session(), desktop.window().run(), false).tracks, "Tracks unknown");
    QTRY_VERIFY(desktop.named<QAbstractButton>("open_alerts").text() != "No alerts");
    QVERIFY(!enabled(desktop, "add_box"));
    const ui::FeedHealth feed = ui::feed_health(*desktop.window().run(), 0);
    QVERIFY(!feed.fresh && feed.age.isEmpty());

    desktop.open_by([&] { service.start(); });
    QTRY_VERIFY(sees_tracks(desktop));
    QCOMPARE(text_of(desktop, "link_state"), "READ-ONLY");
    service.stop();
    QTRY_COMPARE(text_of(desktop, "link_state"), "NOT TRACKING");
  }

  void waiting_for_an_engine_or_a_node_says_so_and_can_be_cancelled() {
    const Service never_started;
    Desktop desktop;
    const auto cancel_once_it_names = [&](const QString& awaited) {
      QTRY_VERIFY(text_of(desktop, "link_detail").contains(awaited));
      QTRY_VERIFY(Desktop::in_sight(desktop.named("link_button")));
      Desktop::click(desktop.named("link_button"));
      QCOMPARE(desktop.session().phase(), ui::Phase::kEmpty);
      QVERIFY(desktop.named("link_strip").isHidden());
    };
    desktop.session().open({.site = never_started.address, .attach = never_started.way_in()});
    cancel_once_it_names(never_started.address.c_str());

    std::string site = "volume: {min: [0, 0, 1], max: [9, 9, 9]}\ncameras:\n";
    for (const int x : {0, 5}) {
      site += std::format(
          "  - {{name: c{0}, node: mast, source: c{0}.csv, size: [64, 48], focal: [50, 50], centre: [32, "
          "24], "
          "position: [{0}, 0, 0], rotation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}}\n",
          x);
    }
    desktop.session().open(
        {desktop.folder.write("site.yaml", site), {.sets = {"network.endpoint=" + never_started.address}}});
    cancel_once_it_names("mast");
    desktop.open({desktop.scenario});
  }

  void the_nodes_page_gives_each_figure_and_none_of_a_lost_node() {
    Site site;
    site.cameras.resize(3);
    site.cameras[0].name = "north";
    site.cameras[2].name = "<b>east";
    NetworkStatus status{.endpoint = "127.0.0.1:7460", .ptp = true, .refused = 12};
    status.nodes.push_back(
        {"mast", NodeState::kConnected, "tls", "cuda", {0, 2}, 0.42, 0.31, -3.0, 0.05, 250'000});
    status.nodes.push_back({"barn", NodeState::kLost, "tls", "cpu", {}, 0.1, 0.2, 0.0, 0, 0});
    ui::NodesPage page;
    page.show_status(status, site);
    const auto column_of = [&](int node) {
      const QTreeWidgetItem* item = page.findChild<QTreeWidget*>()->topLevelItem(node);
      QStringList texts{item->text(1)};
      for (int row = 0; row < item->childCount(); ++row) texts << item->child(row)->text(1);
      return texts.join('|');
    };
    QCOMPARE(column_of(0),
             "Connected, CUDA|north, <b>east|tls|42%|0.31 ms|5.0%|250.0 kB/s|-3.000 s, not used (PTP)");
    QCOMPARE(column_of(1), "Lost|none|unknown|unknown|unknown|unknown|unknown|unknown");
    QCOMPARE(page.findChild<QLabel*>("refused_messages")->text(), "Refused messages: 12");
  }
};

const bool kAttachAdded = add_suite<AttachTest>("attach");

}  // namespace voxwatch::testing

#include "attach_test.moc"
