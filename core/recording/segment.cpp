#include "core/recording/segment.h"

#include <format>

#include "core/codecs/bytes.h"
#include "core/recording/schema.h"

namespace voxwatch {

std::filesystem::path Segment::file() const {
  return std::format("{}/{:03}-{:08}.{}", kMediaFolderName, camera, id, raw ? "lz4" : "mkv");
}

void store_segment(Database& database, const Segment& segment) {
  ByteWriter frames;
  for (const SegmentFrame& frame : segment.frames) {
    frames.put<double>(frame.source_time_s);
    frames.put<std::uint32_t>(frame.bytes);
    frames.put<std::uint32_t>(frame.key ? 1 : 0);
  }
  database.run("REPLACE INTO segments VALUES(?,?,?,?,?,?,?,?,?,?,?,?,?,?)", segment.id, segment.camera,
               segment.follows, segment.file().string(), segment.raw, segment.format.size.width,
               segment.format.size.height, segment.format.bits, segment.frames.front().source_time_s,
               segment.span.from_s, segment.span.until_s, segment.bytes, segment.crc, Binary{frames.bytes()});
}

std::optional<Segment> load_segment(Database& database, std::int64_t id) {
  constexpr std::size_t kFrameBytes = 16;
  Rows row = database.query(
      "SELECT camera, follows, raw, width, height, bits, first_time, last_time, bytes, crc, frames "
      "FROM segments WHERE id=?",
      id);
  if (!row.next() || row.bytes(10).empty() || row.bytes(10).size() % kFrameBytes != 0) return std::nullopt;
  Segment segment{.id = id,
                  .camera = row.small(0),
                  .follows = row.whole(1),
                  .raw = row.whole(2) != 0,
                  .format = {{row.small(3), row.small(4)}, row.small(5)},
                  .span = {row.real(6), row.real(7)},
                  .bytes = static_cast<std::uint64_t>(row.whole(8)),
                  .crc = static_cast<std::uint32_t>(row.whole(9))};
  for (ByteReader in(row.bytes(10)); !in.at_end();)
    segment.frames.push_back({in.get<double>(), in.get<std::uint32_t>(), in.get<std::uint32_t>() != 0});
  return segment;
}

}  // namespace voxwatch
