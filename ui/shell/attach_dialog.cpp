#include "ui/shell/attach_dialog.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/settings/addresses.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {
namespace {

QHBoxLayout* with_chooser(QLineEdit* file) {
  auto* choose = new QPushButton("Choose…");
  choose->setAutoDefault(false);
  QObject::connect(choose, &QPushButton::clicked, file, [file] {
    choose_file_to_open(file, "Choose a certificate", "Certificates (*.pem)",
                        to_path(file->text()).parent_path(),
                        [file](const std::filesystem::path& chosen) { file->setText(to_text(chosen)); });
  });
  auto* line = new QHBoxLayout;
  line->addWidget(file, 1);
  line->addWidget(choose);
  return line;
}

}  // namespace

void ask_where_to_attach(QWidget& window, const NetworkSettings& last,
                         const std::function<void(const NetworkSettings&)>& chosen) {
  auto* dialog = new QDialog(&window);
  dialog->setObjectName("attach_dialog");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Attach to an engine");
  dialog->setMinimumWidth(500);
  auto* address = new QLineEdit(QString::fromStdString(last.endpoint));
  address->setObjectName("attach_address");
  auto* certificate = new QLineEdit(to_text(last.certificate));
  certificate->setObjectName("attach_certificate");
  certificate->setPlaceholderText("None");
  auto* insecure = new QCheckBox("Allow another machine with no certificate (insecure)");
  insecure->setChecked(last.insecure);
  QLabel* refusal = make_paragraph("", "fault");
  refusal->setObjectName("attach_refusal");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText("Attach");

  auto* form = new QFormLayout(dialog);
  form->addRow(make_paragraph("The engine must run with network.serve. It goes on when you detach."));
  form->addRow("&Address", address);
  form->addRow("Certificate", with_chooser(certificate));
  form->addRow("", make_label("operator.pem may change settings; watcher.pem may only look.", "muted"));
  form->addRow("", insecure);
  form->addRow(refusal);
  form->addRow(buttons);

  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=] {
    NetworkSettings settings = last;
    settings.endpoint = address->text().trimmed().toStdString();
    settings.certificate = to_path(certificate->text().trimmed());
    settings.insecure = insecure->isChecked();
    if (!is_listening_address(settings.endpoint))
      return refusal->setText("The address must be HOST:PORT, such as 192.168.1.10:7460.");
    dialog->accept();
    chosen(settings);
  });
  dialog->open();
}

}  // namespace voxwatch::ui
