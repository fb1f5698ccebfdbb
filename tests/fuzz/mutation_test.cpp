// Runs each fuzz target on its seeds, damaged blindly but repeatably.
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <limits>
#include <random>

#include "tests/fuzz/targets.h"

namespace voxwatch::fuzz {
namespace {

constexpr int kMutants = 400;

template <class Number>
std::string bytes_of(Number number) {
  const auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
  return {bytes.begin(), bytes.end()};
}

template <class Number>
void add_extremes(std::vector<std::string>& words) {
  using Limits = std::numeric_limits<Number>;
  for (const Number number : {Limits::quiet_NaN(), Limits::infinity(), Limits::max(), Limits::lowest(),
                              Limits::min(), Number{-1}, Number{2}})
    words.push_back(bytes_of(number));
}

class Mutator {
 public:
  Mutator() {
    add_extremes<double>(extremes_);
    add_extremes<float>(extremes_);
    add_extremes<std::int32_t>(extremes_);
    add_extremes<std::int16_t>(extremes_);
  }

  std::string mutated(std::string bytes) {
    const bool is_text = bytes.find('\0') == std::string::npos;
    for (std::size_t left = 1 + below(2); left > 0 && !bytes.empty(); --left) {
      const std::size_t at = below(bytes.size());
      const std::size_t kind = below(8);
      if (kind == 0) bytes.resize(at);
      if (kind == 1) bytes.erase(at, 1 + below(8));
      if (kind == 2) bytes.insert(at, bytes.substr(below(bytes.size()), 1 + below(40)));
      if (kind == 3) bytes[at] = static_cast<char>(random_());
      if (kind >= 4) is_text ? change_number(bytes, at) : overwrite(bytes, at);
    }
    return bytes;
  }

 private:
  std::size_t below(std::size_t end) { return random_() % end; }

  void change_number(std::string& text, std::size_t from) {
    constexpr std::array kWords{"0",   "1",    "-1",   "nan",        ".inf", "1e308", "1e-308", "1e-5",
                                "1e7", "-1e7", "1e11", "2147483648", "",     "[]",    "{}",     "1,5"};
    const std::size_t at = text.find_first_of("0123456789", from);
    if (at == std::string::npos) return;
    text.replace(at, text.find_first_not_of("0123456789.", at) - at, kWords[below(kWords.size())]);
  }

  void overwrite(std::string& bytes, std::size_t at) {
    const std::string& word = extremes_[below(extremes_.size())];
    if (at + word.size() <= bytes.size()) bytes.replace(at, word.size(), word);
  }

  std::mt19937 random_{1};
  std::vector<std::string> extremes_;
};

void try_mutants(const Target& target) {
  for (const std::string& seed : target.seeds) ASSERT_TRUE(target.run(seed)) << seed;
  Mutator mutator;
  int accepted = 0;
  for (int i = 0; i < kMutants; ++i) {
    const std::string mutant = mutator.mutated(target.seeds[i % target.seeds.size()]);
    try {
      accepted += target.run(mutant) ? 1 : 0;
    } catch (const std::exception& error) {
      FAIL() << "mutant " << i << ": " << error.what() << '\n' << ::testing::PrintToString(mutant);
    }
  }
  EXPECT_GT(accepted, 0) << "no mutant reaches what follows the parser";
  EXPECT_LT(accepted, kMutants) << "it refuses nothing";
}

class Mutants : public ::testing::TestWithParam<std::size_t> {
 public:
  static const std::vector<Target>& targets() {
    static const std::vector<Target> all = all_targets();
    return all;
  }
};

TEST_P(Mutants, AreRefusedOrSound) {
  try_mutants(targets()[GetParam()]);
}

INSTANTIATE_TEST_SUITE_P(Parsers, Mutants, ::testing::Range<std::size_t>(0, Mutants::targets().size()),
                         [](const auto& one) { return Mutants::targets()[one.param].name; });

}  // namespace
}  // namespace voxwatch::fuzz
