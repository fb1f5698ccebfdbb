// The guide's threads. It belongs to the GUI thread, and must outlive every preview.
#pragma once

#include <QThreadPool>

#include "ui/models/file_worker.h"

namespace voxwatch::ui {

struct Errands {
  static constexpr int kMostPreviews = 32;

  Errands() { previews.setMaxThreadCount(kMostPreviews); }

  // For a job that hands the sources on, as a camera may not bear a second reader. No preview may be playing.
  void after_previews(const std::function<FileWorker::Sequel()>& job,
                      const std::function<void(const std::string&)>& failed) {
    files.run(
        [this, job] {
          previews.waitForDone();
          return job();
        },
        failed);
  }

  QThreadPool previews;
  FileWorker files;
};

}  // namespace voxwatch::ui
