#include "core/network/envelope.h"

#include <gtest/gtest.h>

#include <future>
#include <random>

#include "core/network/batcher.h"
#include "core/network/inbox.h"
#include "core/network/wire.h"

namespace voxwatch {
namespace {

std::string sealed(std::uint64_t first, std::size_t bytes, const CompressionSettings& compression = {}) {
  return seal({7, first, {{1, std::string(bytes, 'a')}, {2, "b"}}}, compression);
}

TEST(Envelope, IsCompressedOnlyAboveTheThreshold) {
  EXPECT_GT(sealed(0, 4000).size(), 4000U);
  EXPECT_LT(sealed(0, 5000).size(), 200U);
  EXPECT_GT(sealed(0, 5000, {.algorithm = Compression::kNone}).size(), 5000U);
  EXPECT_GT(sealed(0, 5000, {.threshold_kb = 64}).size(), 5000U);
  for (const int level : {1, 9}) {
    const Envelope opened = unseal(sealed(3, 5000, {.level = level}));
    ASSERT_EQ(opened.messages.size(), 2U);
    EXPECT_EQ(opened.first, 3U);
    EXPECT_EQ(opened.messages[0].body, std::string(5000, 'a'));
    EXPECT_EQ(opened.messages[1].kind, 2);
  }
}

TEST(Envelope, WhatDoesNotShrinkIsSentAsItIs) {
  std::mt19937 random(1);
  std::string noise(9000, '\0');
  for (char& letter : noise) letter = static_cast<char>(random());
  const std::string bytes = seal({1, 0, {{0, noise}}}, {});
  EXPECT_EQ(bytes.size(), noise.size() + kEnvelopeBytes + kMessageHeadBytes);
  EXPECT_EQ(unseal(bytes).messages.at(0).body, noise);
}

TEST(Inbox, DropsAndCountsWhatIsMalformedTooLargeOrOfAnotherVersion) {
  std::atomic<std::int64_t> refused = 0;
  int taken = 0;
  Inbox inbox({[&](std::string_view, const Message&) { ++taken; }}, refused);
  std::string later = sealed(0, 10);
  later[2] = kNetworkVersion + 1;
  const std::string whole = sealed(0, 5000);
  for (const std::string& bytes : {later, sealed(0, kMostMessageBytes), whole.substr(0, whole.size() - 1),
                                   sealed(0, 10) + "x", std::string("hello"), std::string()}) {
    inbox.take("key", bytes, false);
  }
  EXPECT_EQ(refused, 6);
  EXPECT_EQ(taken, 0);
  inbox.take("key", whole, false);
  EXPECT_EQ(taken, 2);
}

TEST(Inbox, CountsWhatWasLostAndWhatItsListenerRefuses) {
  std::atomic<std::int64_t> refused = 0;
  std::vector<std::int64_t> lost;
  Inbox inbox({[](std::string_view, const Message& message) {
                 if (message.kind == 1) throw DamagedData();
               },
               [&](const Receipt& receipt) { lost.push_back(receipt.lost_before); }},
              refused);
  for (const int first : {40, 42, 49}) inbox.take("key", sealed(first, 1), false);
  EXPECT_EQ(lost, (std::vector<std::int64_t>{0, 0, 5}));
  EXPECT_EQ(refused, 3);
}

// The sizes of the batches in which the messages leave.
std::vector<std::size_t> batches_of(int messages, const BatchingSettings& batching) {
  std::atomic<std::int64_t> refused = 0;
  std::vector<std::size_t> sizes;
  std::promise<void> all_left;
  Batcher batcher(
      {.batching = batching}, Urgency::kMotionAndTracks,
      [&, left = std::size_t{0}](const std::string& bytes) mutable {
        sizes.push_back(unseal(bytes).messages.size());
        left += sizes.back();
        if (std::cmp_equal(left, messages)) all_left.set_value();
      },
      refused);
  for (int i = 0; i < messages; ++i) batcher.send({0, "motion"});
  all_left.get_future().wait();
  return sizes;
}

TEST(Batcher, FillsABatchUpToItsSizeOrItsDelay) {
  using Sizes = std::vector<std::size_t>;
  EXPECT_EQ(batches_of(7, {.max_batch_size = 3, .max_delay_ms = 500, .adaptive_sizing = false}),
            (Sizes{3, 3, 1}));
  EXPECT_EQ(batches_of(3, {.enabled = false, .adaptive_sizing = false}), (Sizes{1, 1, 1}));
  EXPECT_EQ(batches_of(1, {.max_delay_ms = 1e9}), Sizes{1}) << "with adaptive sizing none waits";
}

TEST(Batcher, ABlockedLinkCostsTheOldestMessagesAndNoWait) {
  std::atomic<std::int64_t> refused = 0;
  std::promise<void> blocked, freed;
  std::vector<Envelope> carried;
  {
    Batcher batcher(
        {}, Urgency::kPictures,
        [&](const std::string& bytes) {
          carried.push_back(unseal(bytes));
          if (carried.size() > 1) return;
          blocked.set_value();
          freed.get_future().wait();
        },
        refused);
    batcher.send({0, "0"});
    blocked.get_future().wait();
    for (int i = 1; i <= 1000; ++i) batcher.send({0, std::to_string(i)});
    batcher.send({0, std::string(kMostMessageBytes, 'x')});
    freed.set_value();
  }
  EXPECT_EQ(refused, 1);
  EXPECT_EQ(carried.at(1).first, 745U);
  EXPECT_EQ(carried.at(1).messages.at(0).body, "745");
  EXPECT_EQ(carried.back().messages.back().body, "1000");
}

TEST(Wire, RefusesNumbersThatAreNotFiniteAndCountsThatAreNotTrue) {
  const std::vector<Vec2> corners{{1, 2}, {3, 4}};
  EXPECT_EQ(from_wire<std::vector<Vec2>>(to_wire(corners)).at(1).y, 4);
  EXPECT_THROW(from_wire<Vec2>(to_wire(Vec2{NAN, 0})), DamagedData);
  EXPECT_THROW(from_wire<std::vector<Vec2>>(to_wire(std::uint32_t{4'000'000'000})), DamagedData);
  EXPECT_THROW(from_wire<bool>("\2"), DamagedData);
}

}  // namespace
}  // namespace voxwatch
