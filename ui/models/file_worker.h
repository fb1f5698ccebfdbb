// Keeps the reading and writing of files off the GUI thread, to which it belongs. Jobs run in the order of
// asking.
#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <string>

namespace voxwatch::ui {

class FileWorker : public QObject {
 public:
  // What to do on the GUI thread once a job has succeeded.
  using Sequel = std::function<void()>;

  FileWorker() { worker_.setMaxThreadCount(1); }
  // Finishes the jobs, but drops their sequels.
  ~FileWorker() override { worker_.waitForDone(); }

  // The job fails by throwing; `failed` is then called on the GUI thread, with the reason.
  void run(std::function<Sequel()> job, std::function<void(const std::string&)> failed);

 private:
  QThreadPool worker_;
};

}  // namespace voxwatch::ui
