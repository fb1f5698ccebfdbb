#include "core/network/zenoh_peer.h"

#include <zenoh.h>

#include <cstdlib>
#include <mutex>
#include <regex>
#include <stdexcept>

#include "core/network/envelope.h"

namespace voxwatch {
namespace {

std::string_view text_of(const z_view_string_t& view) {
  return {z_string_data(z_loan(view)), z_string_len(z_loan(view))};
}

// Without the places in Zenoh's sources.
std::string last_error() {
  z_view_string_t view;
  zc_get_last_error(&view);
  return std::regex_replace(std::string(text_of(view)), std::regex(R"( at \S+\.rs:\d+\.?)"), "");
}

void on_sample(z_loaned_sample_t* sample, void* context) {
  z_view_string_t key;
  z_keyexpr_as_view_string(z_sample_keyexpr(sample), &key);
  const z_loaned_bytes_t* payload = z_sample_payload(sample);
  const z_loaned_shm_t* shared = nullptr;
  const bool in_shared_memory = z_bytes_as_loaned_shm(payload, &shared) == Z_OK;
  // A copy, as the sender could still write to shared memory.
  const std::size_t size = z_bytes_len(payload);
  std::string bytes(size <= kMostMessageBytes + kEnvelopeBytes ? size : 0, '\0');
  z_bytes_reader_t reader = z_bytes_get_reader(payload);
  z_bytes_reader_read(&reader, reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size());
  (*static_cast<ZenohPeer::Take*>(context))(text_of(key), bytes, in_shared_memory);
}

}  // namespace

ZenohPeer::ZenohPeer(const std::string& config) : session_(std::make_unique<z_owned_session_t>()) {
  static std::once_flag logging;
  std::call_once(logging, zc_try_init_log_from_env);  // silent unless RUST_LOG is set
  z_owned_config_t parsed;
  // Zenoh's own reason would repeat the key.
  if (zc_config_from_str(&parsed, config.c_str()) != Z_OK)
    throw std::runtime_error("Zenoh does not take these network settings");
  if (z_open(session_.get(), z_move(parsed), nullptr) != Z_OK) throw std::runtime_error(last_error());
}

ZenohPeer::~ZenohPeer() {
  z_drop(z_move(*session_));
}

void ZenohPeer::put(const std::string& key, std::string_view bytes, Urgency urgency) const {
  z_view_keyexpr_t expression;
  if (z_view_keyexpr_from_str(&expression, key.c_str()) != Z_OK) return;
  z_put_options_t options;
  z_put_options_default(&options);
  options.congestion_control = Z_CONGESTION_CONTROL_DROP;
  options.priority = urgency == Urgency::kPictures ? Z_PRIORITY_DATA_LOW : Z_PRIORITY_REAL_TIME;
  options.is_express = true;  // it is a batch already
  options.allowed_destination = Z_LOCALITY_REMOTE;
  z_owned_bytes_t payload;
  z_bytes_copy_from_buf(&payload, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  z_put(z_loan(*session_), z_loan(expression), z_move(payload), &options);
}

void ZenohPeer::subscribe(const std::string& keys, Take take) const {
  z_view_keyexpr_t expression;
  if (z_view_keyexpr_from_str(&expression, keys.c_str()) != Z_OK)
    throw std::invalid_argument(keys + " is no key of Zenoh's");
  z_owned_closure_sample_t closure;
  z_closure_sample(
      &closure, on_sample, [](void* context) { delete static_cast<Take*>(context); },
      new Take(std::move(take)));
  if (z_declare_background_subscriber(z_loan(*session_), z_loan(expression), z_move(closure), nullptr) !=
      Z_OK)
    throw std::runtime_error(last_error());
}

}  // namespace voxwatch
