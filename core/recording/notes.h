// Writes what users add to a recording, also while it grows: bookmarks, acknowledgements and edits of tracks.
// Recording reads them back. Each call is on the disk when it returns, so it may wait for the recorder: keep
// it off a GUI thread. All throw InputError, with a sentence for the user. One thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "core/recording/recording.h"

namespace voxwatch {

inline constexpr std::size_t kLongestNoteBytes = 1000;

class Notes {
 public:
  explicit Notes(const std::filesystem::path& recording) : recording_(recording) {}

  // Returns its id.
  std::int64_t add_bookmark(double time_s, const std::string& text);
  void remove_bookmark(std::int64_t id);
  // By Alert::id. The first time counts.
  void acknowledge(std::uint64_t alert);

  // Ids are those that TrackEdits gives. An edit of a track that does not exist is refused.
  void merge(std::uint32_t track, std::uint32_t other);
  // Returns the id of the part that begins at that time, which must leave some of the track on either side.
  std::uint32_t split(std::uint32_t track, double time_s);
  void remove(std::uint32_t track);
  // An empty label takes it away.
  void label(std::uint32_t track, const std::string& label);

  // Of the four edits above, also after the recording has been closed and opened. False where there is none.
  bool undo();
  bool redo();
  bool can_redo() const;

 private:
  TimeSpan span_of(std::uint32_t track) const;
  void store(const TrackEdit& edit);
  Database& database() const { return recording_.database(); }

  Recording recording_;
};

}  // namespace voxwatch
