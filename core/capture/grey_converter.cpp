#include "core/capture/grey_converter.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <format>
#include <new>
#include <utility>

#include "core/files/input_error.h"

namespace voxwatch {
namespace {

const AVPixFmtDescriptor& layout_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

AVPixelFormat grey_layout(int bits) {
  if (bits <= 8) return AV_PIX_FMT_GRAY8;
  if (bits == 9) return AV_PIX_FMT_GRAY9;
  if (bits == 10) return AV_PIX_FMT_GRAY10;
  if (bits == 12) return AV_PIX_FMT_GRAY12;
  return bits == 14 ? AV_PIX_FMT_GRAY14 : AV_PIX_FMT_GRAY16;
}

AVPixelFormat grey_layout(const AVFrame& frame) {
  const AVPixFmtDescriptor& layout = layout_of(frame);
  // A Bayer pattern's depth is shared out among its colours.
  const bool bayer = (layout.flags & AV_PIX_FMT_FLAG_BAYER) != 0;
  return grey_layout(bayer ? av_get_bits_per_pixel(&layout) : layout.comp[0].depth);
}

bool has_plain_luma(const AVFrame& frame) {
  constexpr std::uint64_t kHarmless = AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_BE;
  const AVPixFmtDescriptor& layout = layout_of(frame);
  const AVPixFmtDescriptor& grey = *av_pix_fmt_desc_get(grey_layout(frame));
  const AVComponentDescriptor& luma = layout.comp[0];
  return (layout.flags & ~kHarmless) == 0 && ((layout.flags ^ grey.flags) & AV_PIX_FMT_FLAG_BE) == 0 &&
         luma.plane == 0 && luma.shift == 0 && luma.step == grey.comp[0].step &&
         luma.depth == grey.comp[0].depth;
}

// Each row of the later field becomes the mean of the rows beside it.
template <class Sample>
void fill_out_field(const AVFrame& grey, PictureSize size, int first_row, std::uint8_t* whole) {
  const auto stored_row = [&](int y) {
    const int within = y < 0 ? 1 : y < size.height ? y : size.height - 2;
    return reinterpret_cast<const Sample*>(grey.data[0] + std::ptrdiff_t{within} * grey.linesize[0]);
  };
  for (int y = 0; y < size.height; ++y) {
    const int reach = y % 2 == first_row ? 0 : 1;
    const Sample* above = stored_row(y - reach);
    std::transform(above, above + size.width, stored_row(y + reach),
                   reinterpret_cast<Sample*>(whole) + std::ptrdiff_t{y} * size.width,
                   [](Sample a, Sample b) { return static_cast<Sample>((a + b + 1) / 2); });
  }
}

}  // namespace

Orientation orientation_of(const AVFrame& frame, const std::filesystem::path& file) {
  // The decoder puts a container's tag on each frame too.
  const AVFrameSideData* tag = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  if (tag == nullptr || tag->size < 9 * sizeof(std::int32_t)) return {};
  const auto orientation =
      orientation_of(std::span<const std::int32_t, 9>(reinterpret_cast<const std::int32_t*>(tag->data), 9));
  if (orientation) return *orientation;
  throw InputError(Place{file}, "its rotation tag is not a multiple of 90 degrees; remove the tag");
}

PictureFormat grey_format(const AVFrame& frame, Orientation orientation) {
  return {orientation.shown_size({frame.width, frame.height}),
          av_pix_fmt_desc_get(grey_layout(frame))->comp[0].depth};
}

std::optional<Picture> picture_in_place(const AVFrame& frame, Orientation orientation) {
  const PictureFormat format = grey_format(frame, orientation);
  if (orientation.swap_axes || orientation.flip_x || orientation.flip_y || !has_plain_luma(frame) ||
      is_interlaced(frame) || std::cmp_not_equal(frame.linesize[0], format.row_bytes()) ||
      reinterpret_cast<std::uintptr_t>(frame.data[0]) % format.bytes_per_pixel() != 0) {
    return std::nullopt;
  }
  const std::shared_ptr<AVFrame> kept = ffmpeg::new_frame();
  if (av_frame_ref(kept.get(), &frame) < 0) throw std::bad_alloc();
  return Picture{format, HostMemory(kept, reinterpret_cast<std::byte*>(kept->data[0]))};
}

void GreyConverter::convert(const AVFrame& frame, Orientation orientation, const Picture& picture) {
  const PictureFormat stored{orientation.shown_size(picture.format.size), picture.format.bits};
  const bool as_it_is = has_plain_luma(frame) && grey_format(frame, {}) == stored;
  const AVFrame& grey = as_it_is ? frame : through_swscale(frame, stored);
  if (!is_interlaced(frame) || stored.size.height != frame.height)
    return copy_oriented(grey.data[0], grey.linesize[0], orientation, picture);
  field_.resize(stored.bytes());
  const auto fill_out = stored.bits > 8 ? fill_out_field<std::uint16_t> : fill_out_field<std::uint8_t>;
  fill_out(grey, stored.size, (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0 ? 0 : 1, field_.data());
  copy_oriented(field_.data(), static_cast<std::ptrdiff_t>(stored.row_bytes()), orientation, picture);
}

const AVFrame& GreyConverter::through_swscale(const AVFrame& frame, PictureFormat stored) {
  if (frame.format != scaler_layout_ || scaler_size_ != PictureSize{frame.width, frame.height} ||
      grey_format(*grey_, {}) != stored) {
    prepare_swscale(frame, stored);
  }
  const int rows =
      sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, grey_->data, grey_->linesize);
  if (rows < 0) throw std::runtime_error("turning a picture grey: " + ffmpeg::error_text(rows));
  return *grey_;
}

void GreyConverter::prepare_swscale(const AVFrame& frame, PictureFormat stored) {
  scaler_layout_ = AV_PIX_FMT_NONE;
  scaler_size_ = {frame.width, frame.height};
  const int filter = scaler_size_ == stored.size ? SWS_POINT : SWS_BILINEAR;
  scaler_.reset(sws_getContext(frame.width, frame.height, static_cast<AVPixelFormat>(frame.format),
                               stored.size.width, stored.size.height, grey_layout(stored.bits),
                               filter | SWS_ACCURATE_RND | SWS_BITEXACT, nullptr, nullptr, nullptr));
  if (!scaler_) {
    throw InputError(std::format("pictures laid out as {} cannot be turned grey", layout_of(frame).name));
  }
  // Calling both sides full-range leaves packed luma as it is, as a plane of it would be.
  constexpr int kFullRange = 1;
  constexpr int kUnity = 1 << 16;
  const int* weights = sws_getCoefficients(SWS_CS_ITU601);
  sws_setColorspaceDetails(scaler_.get(), weights, kFullRange, weights, kFullRange, 0, kUnity, kUnity);

  av_frame_unref(grey_.get());
  grey_->format = grey_layout(stored.bits);
  grey_->width = stored.size.width;
  grey_->height = stored.size.height;
  if (av_frame_get_buffer(grey_.get(), 0) < 0) throw std::bad_alloc();
  scaler_layout_ = frame.format;
}

}  // namespace voxwatch
