// Owns one Zenoh session, and keeps its C API out of all other files. Any thread.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/network/session.h"

struct z_owned_session_t;  // NOLINT(readability-identifier-naming): it is Zenoh's

namespace voxwatch {

class ZenohPeer {
 public:
  // `bytes` is empty for a payload that is too large. It must not throw.
  using Take = std::function<void(std::string_view key, std::string_view bytes, bool shared_memory)>;

  // Throws std::runtime_error, with Zenoh's reason.
  explicit ZenohPeer(const std::string& config);
  ~ZenohPeer();
  ZenohPeer(const ZenohPeer&) = delete;
  ZenohPeer& operator=(const ZenohPeer&) = delete;

  // Where the link stays full, it is dropped.
  void put(const std::string& key, std::string_view bytes, Urgency urgency) const;
  // For the session's life.
  void subscribe(const std::string& keys, Take take) const;

 private:
  std::unique_ptr<z_owned_session_t> session_;
};

}  // namespace voxwatch
