// Reads a source for people to look at, on a thread of the pool. A file plays at its own pace or slower, over
// and over; a table of detections is drawn as dots. GUI thread, which it never blocks.
#pragma once

#include <QImage>
#include <memory>
#include <optional>

#include "core/site/site.h"

class QThreadPool;

namespace voxwatch::ui {

struct Look {
  QImage picture;                   // null after a failure, and for a table whose size is not known
  std::optional<PictureSize> size;  // the source's own; a table has none
  QString facts;                    // such as its rate and its length
  QString failure;
};

class SourcePreview {
 public:
  // Pictures are shrunk to `side_px`, where they are larger.
  SourcePreview(QThreadPool& pool, const SiteCamera& camera, int side_px);
  ~SourcePreview();
  SourcePreview(const SourcePreview&) = delete;
  SourcePreview& operator=(const SourcePreview&) = delete;

  // Call it often. It gives what is new. Unless `playing`, the source is closed once it has given a picture.
  std::optional<Look> poll(bool playing);
  // Closes the source, until the next poll.
  void stop();

 private:
  class Reader;

  QThreadPool& pool_;
  std::shared_ptr<Reader> reader_;
};

}  // namespace voxwatch::ui
