#include "core/capture/image_source.h"

#include <algorithm>
#include <format>

#include "core/capture/file_decoder.h"
#include "core/capture/format_text.h"
#include "core/capture/grey_converter.h"
#include "core/capture/image_sequence.h"
#include "core/capture/tiff_tags.h"
#include "core/files/input_error.h"
#include "core/files/spelling.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

// One image, decoded. Throws InputError.
struct Still {
  Still(const fs::path& path, std::size_t position)
      : index(position), decoder(path, FileDecoder::Content::kStill, {}), frame(decoder.next()) {
    if (frame == nullptr) throw InputError(Place{path}, "is not an image, or is damaged");
    orientation = orientation_of(*frame, path);
    format = grey_format(*frame, orientation);
  }

  std::size_t index;
  FileDecoder decoder;
  const AVFrame* frame;
  Orientation orientation;
  PictureFormat format;
};

// Moves 0 to the middle of the range, so that -1 lies beside it.
template <class Sample>
void shift_signed_samples(Picture& picture) {
  constexpr Sample kSign = Sample{1} << (8 * sizeof(Sample) - 1);
  for (int y = 0; y < picture.format.size.height; ++y) {
    for (Sample& sample : std::span(picture.row<Sample>(y), picture.format.size.width)) sample ^= kSign;
  }
}

class ImageSource : public FootageSource {
 public:
  ImageSource(const fs::path& folder, ImageSequence sequence, std::vector<double> times_s, double fps)
      : folder_(folder), files_(std::move(sequence.files)), times_s_(std::move(times_s)) {
    for (const std::string& doubt : sequence.doubts) notice(std::format("{}: {}", folder.string(), doubt));
    first_ = decode_next();
    if (!first_) {
      throw InputError(
          Place{folder},
          std::format(
              "none of its {} images can be decoded; they may have 8 to 16 bits a sample, no floats, and "
              "sides of {} px at most",
              files_.size(), kMaxPictureSide));
    }
    stored_ = grey_format(*first_->frame, {});
    orientation_ = first_->orientation;
    signed_ = has_signed_samples(files_[first_->index]);
    first_name_ = files_[first_->index].filename();
    info_ = {SourceKind::kImages, first_->format, fps, times_s_[first_->index], times_s_.back()};
  }

  const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next(PicturePool* pool) override {
    const std::unique_ptr<Still> still = first_ ? std::move(first_) : decode_next();
    if (!still || interrupted()) return std::nullopt;
    turn_like_the_first(*still);
    if (still->format != info_.format) {
      throw InputError(Place{files_[still->index]},
                       std::format("is {}, but {} is {}; a folder's images must be alike",
                                   format_text(still->format), first_name_, format_text(*info_.format)));
    }
    Frame frame{times_s_[still->index], pool->take()};
    converter_.convert(*still->frame, still->orientation, frame.picture);
    if (signed_ && frame.picture.format.bits == 16) shift_signed_samples<std::uint16_t>(frame.picture);
    if (signed_ && frame.picture.format.bits == 8) shift_signed_samples<std::uint8_t>(frame.picture);
    return frame;
  }

 private:
  // A camera that looks straight up cannot tell which way it is held, and tags each picture anew.
  void turn_like_the_first(Still& still) {
    if (still.orientation == orientation_ || grey_format(*still.frame, {}) != stored_) return;
    still.orientation = orientation_;
    still.format = *info_.format;
    if (std::exchange(turn_reported_, true)) return;
    notice(std::format("{}: its orientation tag is not that of {}; all images are turned as that one is",
                       files_[still.index].string(), first_name_));
  }

  std::unique_ptr<Still> decode_next() {
    while (next_index_ < files_.size() && !interrupted()) {
      const std::size_t index = next_index_++;
      try {
        return std::make_unique<Still>(files_[index], index);
      } catch (const InputError& error) {
        if (left_out_++ == 0) notice(std::format("{}; it is left out", error.what()));
      }
    }
    if (const std::size_t count = std::exchange(left_out_, 0); count > 1) {
      notice(std::format("{}: {} images were left out", folder_.string(), count));
    }
    return nullptr;
  }

  fs::path folder_;
  std::vector<fs::path> files_;
  std::vector<double> times_s_;
  std::size_t next_index_ = 0;
  std::size_t left_out_ = 0;
  std::unique_ptr<Still> first_;  // decoded early, to learn the format
  std::string first_name_;
  PictureFormat stored_;  // these two are the first image's
  Orientation orientation_;
  bool signed_ = false;
  bool turn_reported_ = false;
  GreyConverter converter_;
  SourceInfo info_;
};

}  // namespace

std::unique_ptr<FootageSource> open_images(const fs::path& folder, std::optional<double> fps) {
  ImageSequence sequence = list_images(folder);
  if (!fps) throw InputError(Place{folder}, "images have no timestamps; give their frame rate as 'fps'");
  if (is_tiff_stack(sequence.files.front())) {
    throw InputError(Place{sequence.files.front()},
                     "is a stack of several pages; save each frame as a file of its own");
  }
  std::vector<double> times_s(sequence.files.size());
  for (std::size_t i = 0; i < times_s.size(); ++i)
    times_s[i] = static_cast<double>(sequence.places[i]) / *fps;
  return std::make_unique<ImageSource>(folder, std::move(sequence), std::move(times_s), *fps);
}

std::unique_ptr<FootageSource> open_listed_images(const fs::path& folder, std::span<const TimedImage> images,
                                                  std::optional<double> fps) {
  ImageSequence sequence;
  std::vector<double> times_s;
  PathSpeller speller;
  for (const TimedImage& image : images) {
    sequence.files.push_back(speller.as_on_disk(folder / image.file));
    times_s.push_back(image.source_time_s);
  }
  const auto exists = [](const fs::path& file) {
    std::error_code missing;
    return fs::exists(file, missing);
  };
  if (std::ranges::none_of(sequence.files, exists))
    throw InputError(Place{sequence.files.front()}, "is missing, as are all of this camera's images");
  return std::make_unique<ImageSource>(folder, std::move(sequence), std::move(times_s), fps.value_or(0));
}

Picture read_image(const fs::path& file) {
  const Still still(file, 0);
  Picture picture = PicturePool(still.format, 1).take();
  GreyConverter().convert(*still.frame, still.orientation, picture);
  return picture;
}

}  // namespace voxwatch
