#include "ui/guide/source_preview.h"

#include <QPainter>
#include <QThreadPool>
#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

#include "core/capture/live_source.h"
#include "core/engine/inputs.h"
#include "ui/guide/fields.h"

namespace voxwatch::ui {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

QSize fitted(PictureSize size, int side_px) {
  const QSize whole(size.width, size.height);
  return whole.scaled(whole.boundedTo({side_px, side_px}), Qt::KeepAspectRatio).expandedTo({1, 1});
}

// Deep pictures use little of their range.
QImage stretched(const QImage& deep) {
  constexpr int kStride = 8, kLeastSpan = 32;
  const auto row = [&](int y) { return reinterpret_cast<const std::uint16_t*>(deep.constScanLine(y)); };
  std::vector<int> samples;
  for (int y = 0; y < deep.height(); y += kStride) {
    for (int x = 0; x < deep.width(); x += kStride) samples.push_back(row(y)[x]);
  }
  std::ranges::sort(samples);
  const int low = samples[samples.size() / 200];
  const int span = std::max(samples[samples.size() * 199 / 200] - low, kLeastSpan);
  QImage grey(deep.size(), QImage::Format_Grayscale8);
  for (int y = 0; y < deep.height(); ++y) {
    std::transform(row(y), row(y) + deep.width(), grey.scanLine(y),
                   [&](int value) { return std::clamp((value - low) * 255 / span, 0, 255); });
  }
  return grey;
}

QImage image_of(const Picture& picture, int side_px) {
  const auto [size, bits] = picture.format;
  const QImage whole(picture.row<const uchar>(0), size.width, size.height,
                     static_cast<qsizetype>(picture.format.row_bytes()),
                     bits > 8 ? QImage::Format_Grayscale16 : QImage::Format_Grayscale8);
  const QImage small = whole.scaled(fitted(size, side_px));
  return (bits > 8 ? stretched(small) : small).convertToFormat(QImage::Format_RGB32);
}

QImage image_of(const std::deque<Vec2>& points, PictureSize size, int side_px) {
  QImage image(fitted(size, side_px), QImage::Format_RGB32);
  image.fill(qRgb(40, 44, 52));
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(QColor(220, 226, 236), 3, Qt::SolidLine, Qt::RoundCap));
  for (const Vec2 point : points) painter.drawPoint(QPointF(point.x, point.y) * image.width() / size.width);
  return image;
}

QString facts_of(const SourceInfo& info) {
  QStringList facts{info.format ? size_words(info.format->size) : "Detections"};
  if (info.fps > 0) facts.append(QString::number(info.fps, 'g', 4) + " fps");
  if (info.last_time_s) facts.append(rounded(*info.last_time_s - info.first_time_s, 2) + " s");
  if (info.live) facts.append("live");
  return facts.join(" · ");
}

}  // namespace

// Shared by the preview and its job, which may outlast it.
class SourcePreview::Reader {
 public:
  Reader(SiteCamera camera, int side_px) : camera_(std::move(camera)), side_px_(side_px) {}

  // True where the caller is to start a job.
  bool want(bool playing) {
    const std::lock_guard lock(mutex_);
    playing_ = playing;
    if (running_ || spent_ || (shown_ && !playing)) return false;
    stopped_ = false;
    return running_ = true;
  }

  void stop() {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    if (source_) source_->interrupt();
    woken_.notify_all();
  }

  std::optional<Look> take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(newest_, std::nullopt);
  }

  void run() {
    QString failure;
    try {
      const LiveSettings live;
      if (goes_on()) play(open_source(camera_, {}, &live));
    } catch (const std::exception& error) {
      failure = error.what();
    }
    std::shared_ptr<FrameSource> closing;
    {
      const std::lock_guard lock(mutex_);
      closing = std::move(source_);
    }
    closing.reset();
    const std::lock_guard lock(mutex_);
    running_ = false;
    if (failure.isEmpty() || stopped_) return;
    spent_ = true;
    // Footage that is damaged further on is still of use.
    if (!shown_) newest_ = {.failure = failure};
  }

 private:
  bool goes_on(Seconds rest = {}) {
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, rest, [&] { return stopped_; });
    return !stopped_ && (playing_ || !shown_);
  }

  void publish(Look look) {
    const std::lock_guard lock(mutex_);
    spent_ = look.picture.isNull();
    shown_ = true;
    newest_ = std::move(look);
  }

  void play(const std::shared_ptr<FrameSource>& source) {
    constexpr Seconds kShowEvery{0.06}, kLongestRest{0.5};
    constexpr double kRestPerCost = 4;  // many large videos must leave the machine usable
    constexpr std::size_t kTrailPoints = 200;
    {
      const std::lock_guard lock(mutex_);
      source_ = source;
    }
    const SourceInfo info = source->info();
    Look look{.size = info.format ? std::optional(info.format->size) : std::nullopt, .facts = facts_of(info)};
    if (!info.format && !camera_.size) return publish(look);
    std::optional<PicturePool> pool = pool_for(info, 2, allocate_pageable);
    std::deque<Vec2> trail;
    std::optional<double> last_time_s;
    Clock::time_point shown_at;
    for (Seconds rest{}; goes_on(rest);) {
      const Clock::time_point began = Clock::now();
      const std::optional<Frame> frame = await_frame(*source, pool ? &*pool : nullptr);
      if (!frame && !last_time_s && goes_on()) throw InputError("it holds no frame");
      if (!frame) return static_cast<void>(goes_on(kLongestRest));
      trail.insert(trail.end(), frame->points.begin(), frame->points.end());
      while (trail.size() > kTrailPoints) trail.pop_front();
      if (!last_time_s || began - shown_at >= kShowEvery) {
        look.picture = pool ? image_of(frame->picture, side_px_) : image_of(trail, *camera_.size, side_px_);
        publish(look);
        shown_at = began;
      }
      const Seconds cost = Clock::now() - began;
      const Seconds interval(frame->source_time_s - last_time_s.value_or(frame->source_time_s));
      if (!info.live) rest = std::min(std::max(interval - cost, kRestPerCost * cost), kLongestRest);
      last_time_s = frame->source_time_s;
    }
  }

  const SiteCamera camera_;
  const int side_px_;
  std::mutex mutex_;
  std::condition_variable woken_;
  std::shared_ptr<FrameSource> source_;
  std::optional<Look> newest_;
  bool playing_ = false, stopped_ = false, running_ = false;
  bool shown_ = false;
  bool spent_ = false;  // it has no more to show
};

SourcePreview::SourcePreview(QThreadPool& pool, const SiteCamera& camera, int side_px)
    : pool_(pool), reader_(std::make_shared<Reader>(camera, side_px)) {}

SourcePreview::~SourcePreview() {
  stop();
}

std::optional<Look> SourcePreview::poll(bool playing) {
  if (reader_->want(playing)) pool_.start([reader = reader_] { reader->run(); });
  return reader_->take();
}

void SourcePreview::stop() {
  reader_->stop();
}

}  // namespace voxwatch::ui
