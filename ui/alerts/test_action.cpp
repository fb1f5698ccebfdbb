#include "ui/alerts/test_action.h"

#include <QMessageBox>

#include "core/outlets/test_alert.h"
#include "ui/models/workspace.h"
#include "ui/theme/dialogs.h"

namespace voxwatch::ui {

TestAlertAction::TestAlertAction(QWidget& panel, const Workspace& workspace)
    : QAction("Send a &test alert", &panel), panel_(panel), workspace_(workspace) {
  setObjectName("test_alert");
  setIconText("Test");
  const auto follow_run = [this] {
    setEnabled(!workspace_.is_remote());
    setToolTip(workspace_.is_remote()
                   ? "A service's alerts are tested on its own machine, with 'voxwatch alerts'"
                   : "Send a test alert by each of alerts.actions, and to the MQTT broker");
  };
  follow_run();
  connect(&workspace, &Workspace::begun, this, follow_run);
  connect(this, &QAction::triggered, this, &TestAlertAction::send);
}

void TestAlertAction::send() {
  setEnabled(false);
  const std::shared_ptr<const Site> site = workspace_.site();
  sender_ = std::jthread([this, site, settings = workspace_.settings().outlets](const std::stop_token& stop) {
    bool delivered = true;
    std::string detail;
    try {
      for (const TestOutcome& outcome : send_test_alert(settings, site ? *site : Site{}, stop)) {
        delivered = delivered && outcome.failure.empty();
        detail += outcome.text() + '\n';
      }
    } catch (const std::exception& error) {
      delivered = false;
      detail = error.what();
    }
    QMetaObject::invokeMethod(
        this, [=, this] { show_outcome(delivered, QString::fromStdString(detail)); }, Qt::QueuedConnection);
  });
}

void TestAlertAction::show_outcome(bool delivered, const QString& detail) {
  setEnabled(!workspace_.is_remote());
  QMessageBox* box = make_message_box(
      &panel_, delivered ? "The test alert was delivered." : "The test failed.", detail.trimmed());
  box->setIcon(delivered ? QMessageBox::Information : QMessageBox::Warning);
  box->open();
}

}  // namespace voxwatch::ui
