#include "core/simulation/footage_writer.h"

#include <format>
#include <fstream>
#include <system_error>

#include "core/files/output_file.h"
#include "core/simulation/picture_encoder.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

AVPacket& encode(const SimulatedCamera& camera, int frame, PictureEncoder& encoder) {
  const Picture picture{camera.format(), allocate_pageable(camera.format().bytes())};
  camera.render(frame, picture);
  return encoder.encode(picture.view(), frame);
}

// NUT keeps any time base exactly. Matroska rounds to milliseconds, in which a flyer moves centimetres.
class VideoWriter final : public FootageWriter {
 public:
  VideoWriter(const SimulatedCamera& camera, const fs::path& file)
      : FootageWriter(file), camera_(camera), encoder_(AV_CODEC_ID_FFV1, camera.format(), camera.fps()) {
    AVFormatContext* output = nullptr;
    require(avformat_alloc_output_context2(&output, nullptr, "nut", nullptr));
    output_.reset(output);
    output->flags |= AVFMT_FLAG_BITEXACT;
    AVStream* stream = avformat_new_stream(output, nullptr);
    if (stream == nullptr) throw std::bad_alloc();
    require(avcodec_parameters_from_context(stream->codecpar, &encoder_.context()));
    stream->time_base = encoder_.context().time_base;
    stream->avg_frame_rate = encoder_.context().framerate;
    require(avio_open(&output->pb, ffmpeg::file_url(file).c_str(), AVIO_FLAG_WRITE));
    require(avformat_write_header(output, nullptr));
  }

  void write(int frame) override {
    AVPacket& packet = encode(camera_, frame, encoder_);
    av_packet_rescale_ts(&packet, encoder_.context().time_base, output_->streams[0]->time_base);
    require(av_interleaved_write_frame(output_.get(), &packet));
  }

  void finish() override {
    require(av_write_trailer(output_.get()));
    require(avio_closep(&output_->pb));
  }

 private:
  void require(int code) const { require_success(code, "writing " + source().string()); }

  SimulatedCamera camera_;
  PictureEncoder encoder_;
  ffmpeg::OutputHandle output_;
};

class ImageWriter final : public FootageWriter {
 public:
  ImageWriter(const SimulatedCamera& camera, const fs::path& folder)
      : FootageWriter(folder), camera_(camera), encoder_(AV_CODEC_ID_PNG, camera.format(), camera.fps()) {
    fs::create_directory(folder);
  }

  // Not an OutputFile, which would wait for the disk after each of thousands of images.
  void write(int frame) override {
    const AVPacket& packet = encode(camera_, frame, encoder_);
    const fs::path file = source() / std::format("{:06}.png", frame);
    std::ofstream stream(file, std::ios::binary);
    stream.write(reinterpret_cast<const char*>(packet.data), packet.size);
    stream.close();
    if (!stream) throw std::system_error(errno, std::generic_category(), "writing " + file.string());
  }

  void finish() override {}

 private:
  SimulatedCamera camera_;
  PictureEncoder encoder_;
};

class DetectionWriter final : public FootageWriter {
 public:
  DetectionWriter(SimulatedCamera camera, const fs::path& file)
      : FootageWriter(file), camera_(std::move(camera)), table_(file) {
    table_.write("time,x,y\n");
  }

  void write(int frame) override {
    for (const Vec2 point : camera_.detections(frame)) {
      table_.write(std::format("{:.6f},{:.3f},{:.3f}\n", camera_.source_time_s(frame), point.x, point.y));
    }
  }

  void finish() override { table_.commit(); }

 private:
  SimulatedCamera camera_;
  OutputFile table_;
};

}  // namespace

std::unique_ptr<FootageWriter> open_footage_writer(Footage footage, const SimulatedCamera& camera,
                                                   const fs::path& stem) {
  switch (footage) {
    case Footage::kVideo:
      return std::make_unique<VideoWriter>(camera, stem.string() + ".nut");
    case Footage::kImages:
      return std::make_unique<ImageWriter>(camera, stem);
    case Footage::kDetections:
      return std::make_unique<DetectionWriter>(camera, stem.string() + ".csv");
    case Footage::kNone:
      break;
  }
  return nullptr;
}

}  // namespace voxwatch
