#include "ui/models/file_worker.h"

#include <exception>
#include <utility>

namespace voxwatch::ui {

void FileWorker::run(std::function<Sequel()> job, std::function<void(const std::string&)> failed) {
  worker_.start([this, job = std::move(job), failed = std::move(failed)] {
    Sequel sequel;
    try {
      sequel = job();
    } catch (const std::exception& error) {
      sequel = [failed, reason = std::string(error.what())] { failed(reason); };
    }
    if (sequel) QMetaObject::invokeMethod(this, std::move(sequel), Qt::QueuedConnection);
  });
}

}  // namespace voxwatch::ui
