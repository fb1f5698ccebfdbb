#include "core/recording/lz4_frame.h"

#include <lz4frame.h>

#include <memory>
#include <new>

#include "core/codecs/bytes.h"

namespace voxwatch {

std::string compress_frame(std::string_view content) {
  LZ4F_preferences_t preferences{};
  preferences.frameInfo.blockSizeID = LZ4F_max4MB;
  preferences.frameInfo.blockMode = LZ4F_blockIndependent;
  preferences.frameInfo.contentChecksumFlag = LZ4F_contentChecksumEnabled;
  preferences.frameInfo.contentSize = content.size();
  std::string frame(LZ4F_compressFrameBound(content.size(), &preferences), '\0');
  const std::size_t size =
      LZ4F_compressFrame(frame.data(), frame.size(), content.data(), content.size(), &preferences);
  if (LZ4F_isError(size) != 0) throw std::runtime_error(LZ4F_getErrorName(size));
  frame.resize(size);
  return frame;
}

std::string expand_frame(std::string_view frame) {
  constexpr std::size_t kBestRatio = 256;  // of lz4
  LZ4F_dctx* context = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0) throw std::bad_alloc();
  const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> owner(
      context, LZ4F_freeDecompressionContext);

  LZ4F_frameInfo_t info{};
  std::size_t used = frame.size();
  if (frame.empty() || LZ4F_isError(LZ4F_getFrameInfo(context, &info, frame.data(), &used)) != 0 ||
      info.contentChecksumFlag != LZ4F_contentChecksumEnabled ||
      info.contentSize > frame.size() * kBestRatio) {
    throw DamagedData();
  }
  frame.remove_prefix(used);
  std::string content(info.contentSize, '\0');
  std::size_t made = content.size();
  used = frame.size();
  if (LZ4F_decompress(context, content.data(), &made, frame.data(), &used, nullptr) != 0 ||
      made != content.size()) {
    throw DamagedData();
  }
  return content;
}

}  // namespace voxwatch
