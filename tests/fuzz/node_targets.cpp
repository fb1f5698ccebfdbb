// What an engine and its nodes tell each other. The first byte is the message's kind.
#include "core/codecs/bytes.h"
#include "core/nodes/messages.h"
#include "tests/fuzz/small_rig.h"
#include "tests/fuzz/targets.h"

namespace voxwatch::fuzz {
namespace {

void take_motion(std::string_view body) {
  Step step = small_step(0);
  const FrameMotion motion = decode_frame_motion(body, small_site());
  step.packets[motion.packet->camera] = motion.packet;
  try_step(step);
}

void take_terms(std::string_view body) {
  try {
    with_shared_knobs({}, decode_terms(body).knobs);
  } catch (const InputError&) {
    throw DamagedData();
  }
}

void node_message(std::string_view bytes) {
  ByteReader in(bytes);
  const auto kind = static_cast<NodeMessage>(in.get<std::uint8_t>());
  if (kind > NodeMessage::kOrder) throw DamagedData();
  if (kind == NodeMessage::kReport) decode_report(in.rest());
  if (kind == NodeMessage::kMotion) take_motion(in.rest());
  if (kind == NodeMessage::kPictures) decode_frame_pictures(in.rest());
  if (kind == NodeMessage::kBeat) decode_beat(in.rest());
  if (kind == NodeMessage::kTerms) take_terms(in.rest());
  if (kind == NodeMessage::kOrder) decode_order(in.rest());
}

std::vector<std::string> seeds() {
  Report report;
  report.delay_ms = 2;
  report.backend = "cpu";
  report.duties.push_back({1, DutyState::kOpen, "slow", false, 0, 9});
  FrameMotion motion;
  motion.next_time_s = 0.03;
  motion.packet = small_step(0, 2).packets.back();
  FramePictures pictures;
  pictures.preview.emplace().jpeg = "a picture";
  pictures.region = Preview{{2, 2}, 1, 8, {1, 2, 3, 4}};
  Beat beat;
  beat.site_time_s = 1;
  Terms terms;
  terms.knobs = shared_knobs({});
  terms.duties.emplace_back().masks = {{{0, 0}, {9, 0}, {9, 9}}};
  Order order;
  order.guidance.hints.push_back({{5, 6}, 3, true, 4});
  order.crops.region = CropRequest{0, {1, 2, 30, 40}, 64};
  std::vector<std::string> all;
  for (const Message& message :
       {encode(report), encode(motion), encode(pictures), encode(beat), encode(terms), encode(order)})
    all.push_back(static_cast<char>(message.kind) + message.body);
  return all;
}

}  // namespace

std::vector<Target> node_targets() {
  return {{"node", refusing_by<DamagedData>(node_message), seeds()}};
}

}  // namespace voxwatch::fuzz
