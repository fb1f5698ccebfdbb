#include "core/remote/picture_message.h"

#include <functional>

#include "core/remote/wire_forms.h"

namespace voxwatch::remote {

struct PictureMessage {
  std::uint64_t run = 0;
  std::uint16_t camera = 0;
  PictureRole role = PictureRole::kPreview;
  std::uint32_t track = 0;
  std::uint16_t width = 0, height = 0, left = 0, top = 0, binning = 0;
  std::uint8_t bits = 0;
  std::int32_t black = 0, white = 0;  // of a JPEG
  std::string data;
};

constexpr PictureRole last_of(PictureRole /*role*/) {
  return PictureRole::kTrack;
}

auto members_of(Like<PictureMessage> auto& p) {
  return std::tie(p.run, p.camera, p.role, p.track, p.width, p.height, p.left, p.top, p.binning, p.bits,
                  p.black, p.white, p.data);
}

namespace {

std::shared_ptr<const Preview> read_jpeg(PictureMessage& sent) {
  require(sent.black >= 0 && sent.black <= sent.white && sent.white < 1 << 17 && sent.left == 0 &&
          sent.top == 0);
  auto preview =
      decode_preview({0, 0, sent.binning, sent.bits, sent.black, sent.white, std::move(sent.data)});
  require(preview && preview->size.width == sent.width && preview->size.height == sent.height);
  return preview;
}

std::shared_ptr<const Preview> read_levels(const PictureMessage& sent) {
  const std::size_t count = std::size_t{sent.width} * sent.height;
  require(sent.data.size() == (sent.bits > 8 ? 2 : 1) * count);
  auto crop = std::make_shared<Preview>(PictureSize{sent.width, sent.height}, sent.binning, sent.bits,
                                        std::vector<std::uint16_t>(count), sent.left, sent.top);
  ByteReader in(sent.data);
  if (sent.bits > 8) {
    in.get_planes<std::uint16_t>(crop->pixels, std::identity());
  } else {
    in.get_planes<std::uint8_t>(crop->pixels, std::identity());
  }
  return crop;
}

}  // namespace

Message pack_picture(const Picture& picture, std::uint64_t run, PreviewEncoder& encoder) {
  const Preview& preview = *picture.pixels;
  const auto narrow = [](int number) { return static_cast<std::uint16_t>(number); };
  PictureMessage sent{run,
                      narrow(picture.camera),
                      picture.role,
                      picture.track,
                      narrow(preview.size.width),
                      narrow(preview.size.height),
                      narrow(preview.left),
                      narrow(preview.top),
                      narrow(preview.binning),
                      static_cast<std::uint8_t>(preview.bits)};
  if (picture.role == PictureRole::kPreview) {
    StoredPreview stored = encoder.encode(preview);
    sent.black = stored.black;
    sent.white = stored.white;
    sent.data = std::move(stored.jpeg);
  } else {
    ByteWriter out;
    if (preview.bits > 8) {
      out.put_planes<std::uint16_t>(preview.pixels, std::identity());
    } else {
      out.put_planes<std::uint8_t>(preview.pixels, std::identity());
    }
    sent.data = std::move(out.bytes());
  }
  return pack_as(Kind::kPicture, sent);
}

std::optional<Picture> unpack_picture(const Message& message, std::uint64_t run, const Site& site) {
  auto sent = unpack<PictureMessage>(message, Kind::kPicture);
  if (sent.run != run) return std::nullopt;
  require(sent.camera < site.cameras.size() && sent.width > 0 && sent.height > 0 && sent.binning > 0 &&
          sent.bits >= 8 && sent.bits <= 16);
  const PictureSize whole = site.cameras[sent.camera].size.value();
  require(sent.left + std::int64_t{sent.width} * sent.binning <= whole.width &&
          sent.top + std::int64_t{sent.height} * sent.binning <= whole.height);
  return Picture{sent.camera, sent.role, sent.track,
                 sent.role == PictureRole::kPreview ? read_jpeg(sent) : read_levels(sent)};
}

}  // namespace voxwatch::remote
