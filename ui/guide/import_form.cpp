#include "ui/guide/import_form.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>
#include <algorithm>

#include "core/site/scaled_camera.h"
#include "ui/guide/fields.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {
namespace {

constexpr int kSourceColumn = 3;
constexpr std::array kMetresInUnit{1.0, 0.01, 0.001, 0.0254, 0.3048};

// Its first item leaves the matter open.
std::optional<bool> says_yes(const QComboBox& choice) {
  return choice.currentIndex() > 0 ? std::optional(choice.currentIndex() == 1) : std::nullopt;
}

QString contents_of(const SiteCamera& camera) {
  if (!camera.position) return "A lens";
  return camera.focal_px ? "A lens and a pose" : "A pose";
}

}  // namespace

ImportForm::ImportForm(SiteDraft& draft, Errands& errands, std::function<void()> taken)
    : draft_(draft),
      errands_(errands),
      taken_(std::move(taken)),
      form_(make_form()),
      sizes_(new QLineEdit),
      units_(
          make_choice("import_units", {"Choose…", "Metres", "Centimetres", "Millimetres", "Inches", "Feet"})),
      lens_(make_choice("import_lens", {"Choose…", "A fisheye's k1 to k4", "A pinhole's k1, k2, p1, p2"})),
      rows_(make_choice("import_rows", {"As is likeliest", "Upward", "Downward"})),
      first_pixel_(make_choice("import_first_pixel", {"1, as in MATLAB", "0, as in most Python tools"})),
      images_(
          make_choice("import_images", {"As is likeliest", "Frames of cameras that move", "A camera each"})),
      table_(make_table("imported", {"In the files", "Picture", "Holds", "Is the source"})),
      apply_(make_push_button("apply_import", "Use this calibration", [this] { apply(); })),
      chosen_(make_label("", "muted")),
      outcome_(make_outcome("import_outcome")) {
  sizes_->setObjectName("import_sizes");
  sizes_->setPlaceholderText("1920x1080; or one for each camera, parted by semicolons");
  sizes_->setMaximumWidth(420);
  table_->setSelectionMode(QAbstractItemView::NoSelection);
  form_->addRow("Picture size", sizes_);
  form_->addRow("Lengths are in", units_);
  form_->addRow("Four coefficients are", lens_);
  form_->addRow("Rows count", rows_);
  form_->addRow("The first pixel is", first_pixel_);
  form_->addRow("The images are", images_);
  QPushButton* files = make_push_button("import_files", "Choose files…", [this] {
    choose_files(this, "Import a calibration", "Calibrations (*.yaml *.yml *.xml *.toml *.json *.txt *.csv)",
                 draft_.folder(), [this](const Files& chosen) { begin(chosen); });
  });
  QPushButton* folder = make_push_button("import_folder", "Choose a folder…", [this] {
    choose_folder(this, "Import a calibration", draft_.folder(),
                  [this](const auto& chosen) { begin({chosen}); });
  });

  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins(0, 12, 0, 0);
  lines->setSpacing(10);
  lines->addWidget(
      make_paragraph("Take lenses and poses from OpenCV, ROS, Kalibr, COLMAP, Anipose, Pose2Sim, Caliscope, "
                     "Braid, DLT coefficients "
                     "or PixelToVoxelProjector. The format is known from the content."));
  lines->addLayout(make_row({files, folder, chosen_}));
  lines->addLayout(form_);
  lines->addWidget(outcome_);
  lines->addWidget(table_, 100);
  lines->addLayout(make_row({apply_}));
  lines->addStretch(1);

  for (const QComboBox* choice : {units_, lens_, rows_, first_pixel_, images_})
    connect(choice, &QComboBox::currentIndexChanged, this, &ImportForm::read);
  connect(sizes_, &QLineEdit::editingFinished, this, [this] {
    if (sizes_->isModified()) read();
    sizes_->setModified(false);
  });
  begin({});
}

void ImportForm::begin(const std::vector<std::filesystem::path>& files) {
  files_.clear();
  sizes_->clear();
  for (QComboBox* choice : {units_, lens_, rows_, first_pixel_, images_}) choice->setCurrentIndex(0);
  for (int row = 0; row < form_->rowCount(); ++row) form_->setRowVisible(row, false);
  files_ = files;
  chosen_->setText(files.size() == 1 ? to_text(files.front().filename())
                                     : QString("%1 files").arg(files.size()));
  if (files.empty()) chosen_->clear();
  read();
}

ImportOptions ImportForm::options() const {
  ImportOptions options;
  for (const QString& text : sizes_->text().split(';', Qt::SkipEmptyParts)) {
    const auto size = size_in(text);
    if (!size) throw InputError("Give the width and the height in pixels, as in 1920x1080.");
    options.sizes.push_back(*size);
  }
  if (units_->currentIndex() > 0) options.metres_in_unit = kMetresInUnit.at(units_->currentIndex() - 1);
  options.fisheye = says_yes(*lens_);
  options.y_up = says_yes(*rows_);
  options.first_pixel = first_pixel_->currentIndex() == 0 ? 1 : 0;
  options.images_are_frames = says_yes(*images_);
  const auto folder =
      std::ranges::find_if(draft_.site().cameras, [](const SiteCamera& one) { return one.fps.has_value(); });
  if (folder != draft_.site().cameras.end()) options.fps = *folder->fps;
  return options;
}

void ImportForm::read() {
  const int reading = ++readings_;
  imported_.reset();
  list_cameras();
  tell(*outcome_, "");
  if (files_.empty()) return;
  const auto fail = [this, reading](const std::string& reason) {
    if (reading == readings_) tell(*outcome_, QString::fromStdString(reason), true);
  };
  try {
    errands_.files.run(
        [this, reading, files = files_, given = options()]() -> FileWorker::Sequel {
          try {
            return [this, reading, imported = import_site(files, given)] {
              if (reading == readings_) show_import(imported);
            };
          } catch (const MissingOptions& missing) {
            return [this, reading, size = missing.size, units = missing.units, lens = missing.lens] {
              if (reading == readings_) ask(size, units, lens);
            };
          }
        },
        fail);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

void ImportForm::ask(bool size, bool units, bool lens) {
  QStringList unknown;
  const auto ask_by = [&](QWidget* field, const char* matter) {
    form_->setRowVisible(field, true);
    unknown.append(matter);
  };
  if (size) ask_by(sizes_, "the size of the pictures");
  if (units) ask_by(units_, "their unit of length");
  if (lens) ask_by(lens_, "what their four coefficients are");
  tell(*outcome_, "The files do not tell " + unknown.join(", nor ") + ".");
  if (!size) return;
  // Most calibrations are of the footage's own size.
  QStringList own;
  for (const SiteCamera& camera : draft_.site().cameras)
    own.append(size_words(camera.size.value_or(PictureSize{})));
  sizes_->setText(own.count(own.front()) == own.size() ? own.front() : own.join("; "));
  read();
}

void ImportForm::show_import(ImportedSite imported) {
  QStringList formats;
  for (const std::string& format : imported.formats) formats.append(QString::fromStdString(format));
  const bool dlt = formats.contains("DLT coefficients");
  form_->setRowVisible(rows_, dlt || formats.contains("Braid"));
  form_->setRowVisible(first_pixel_, dlt);
  form_->setRowVisible(images_, formats.contains("COLMAP"));
  QStringList lines{"Read as " + formats.join(" and ") + ". Check which source each camera is."};
  for (const std::string& note : imported.notes) lines.append(QString::fromStdString(note));
  tell(*outcome_, lines.join('\n'));
  imported_ = std::move(imported);
  list_cameras();
}

// By name where the names agree, and the rest in their order.
void ImportForm::list_cameras() {
  table_->setVisible(imported_.has_value());
  apply_->setVisible(imported_.has_value());
  table_->setRowCount(0);
  if (!imported_) return;
  const std::vector<SiteCamera>& cameras = imported_->site.cameras;
  const QStringList names = draft_.names();
  QStringList unclaimed = names;
  for (const SiteCamera& camera : cameras) unclaimed.removeOne(QString::fromStdString(camera.name));
  table_->setRowCount(static_cast<int>(cameras.size()));
  for (int row = 0; row < std::ssize(cameras); ++row) {
    QString name = QString::fromStdString(cameras[row].name);
    put_cell(*table_, row, 0, name);
    put_cell(*table_, row, 1, size_words(cameras[row].size.value_or(PictureSize{})));
    put_cell(*table_, row, 2, contents_of(cameras[row]));
    if (!names.contains(name) && !unclaimed.isEmpty()) name = unclaimed.takeFirst();
    QComboBox* source = make_choice("imported_source", QStringList{"None of them"} + names);
    source->setCurrentIndex(static_cast<int>(names.indexOf(name)) + 1);
    table_->setCellWidget(row, kSourceColumn, source);
  }
}

void ImportForm::apply() {
  std::vector<int> cameras;
  for (int row = 0; row < table_->rowCount(); ++row) {
    const int camera = static_cast<QComboBox*>(table_->cellWidget(row, kSourceColumn))->currentIndex() - 1;
    cameras.push_back(camera);
    if (camera < 0) continue;
    const QString name = draft_.names()[camera];
    if (std::ranges::count(cameras, camera) > 1)
      return tell(*outcome_, "Only one of them can be " + name + ".", true);
    const PictureSize own = draft_.site().cameras[camera].size.value_or(PictureSize{});
    const PictureSize theirs = imported_->site.cameras[row].size.value_or(own);
    if (own == theirs || (own != PictureSize{} && is_scaled_copy(own, theirs))) continue;
    return tell(*outcome_,
                QString("%1 was calibrated at %2, but the pictures of %3 are %4.")
                    .arg(table_->item(row, 0)->text(), size_words(theirs), name, size_words(own)),
                true);
  }
  if (std::ranges::max(cameras) < 0) return tell(*outcome_, "Choose the source of one camera or more.", true);
  draft_.take(*imported_, cameras);
  tell(*outcome_, "The calibration has been taken.");
  taken_();
}

}  // namespace voxwatch::ui
