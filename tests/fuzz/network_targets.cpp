// What crosses the network, as bytes that are already in memory.
#include "core/codecs/bytes.h"
#include "core/network/inbox.h"
#include "core/raw/messages.h"
#include "tests/fuzz/targets.h"

namespace voxwatch::fuzz {
namespace {

// Twice, so that the count of lost messages is worked out too.
void envelope(std::string_view bytes) {
  std::size_t taken = 0;
  std::atomic<std::int64_t> refused = 0;
  Listener listener;
  listener.take = [&](std::string_view /*key*/, const Message& message) { taken += message.body.size(); };
  Inbox inbox(listener, refused);
  for (int i = 0; i < 2; ++i) inbox.take("key", bytes, false);
  const Envelope opened = unseal(bytes);
  expect(refused == 0 && taken <= 2 * kMostMessageBytes, "an inbox differs from unseal()");
  expect(unseal(seal(opened, {})).messages.size() == opened.messages.size(), "a message is lost");
}

std::string envelope_seed(Compression algorithm) {
  Envelope made{7, 3};
  made.messages = {{1, std::string(300, 'a') + "end"}, {2, ""}};
  CompressionSettings compression;
  compression.algorithm = algorithm;
  compression.threshold_kb = 0;
  return seal(made, compression);
}

bool grabber_message(std::string_view bytes) {
  const std::optional<raw::Message> message = raw::decode(bytes);
  expect(!message || raw::encode(*message) == bytes, "a message has two forms");
  return message.has_value();
}

std::vector<std::string> grabber_seeds() {
  raw::Hello hello;
  hello.node = "mast";
  hello.camera = "north";
  hello.format = {{640, 480}, 12};
  hello.fps = 30;
  hello.last_time_s = 9;
  return {raw::encode(hello),
          raw::encode(raw::Welcome{3}),
          raw::encode(raw::Refusal{"no", true}),
          raw::encode(raw::Ping{}),
          raw::encode(raw::Pong{}),
          raw::encode(raw::FrameHeader{4, 0.1}),
          raw::encode(raw::Notice{"damaged"}),
          raw::encode(raw::End{9, "cut short"}),
          raw::encode(raw::Goodbye{})};
}

}  // namespace

std::vector<Target> network_targets() {
  const std::vector seeds{envelope_seed(Compression::kNone), envelope_seed(Compression::kLz4)};
  return {{"envelope", refusing_by<DamagedData>(envelope), seeds},
          {"grabber", grabber_message, grabber_seeds()}};
}

}  // namespace voxwatch::fuzz
