// Walks whatever commands there are, by their --help.
#include <gmock/gmock.h>

#include <iomanip>
#include <sstream>

#include "tests/support/program.h"

namespace voxwatch::testing {
namespace {

using Words = std::vector<std::string>;

// The indented lines under a heading.
Words lines_under(const std::string& heading, const std::string& help) {
  std::istringstream text(help);
  std::string line;
  while (std::getline(text, line) && line != heading) continue;
  Words lines;
  while (std::getline(text, line) && line.starts_with(' ')) lines.push_back(line);
  return lines;
}

Words words_of(const std::string& line) {
  std::istringstream text(line);
  Words words;
  for (std::string word; text >> std::quoted(word, '\'') && word != ">" && word != "|";)
    words.push_back(word);
  return words;
}

// Words that are left over are told of last, so with one added the line is parsed in full and nothing runs.
void expect_parses(Words example) {
  example.erase(example.begin());
  example.emplace_back("--left-over");
  EXPECT_THAT(run_voxwatch(example).err, ::testing::HasSubstr("argument was not expected: --left-over\n"));
}

void walk(const Words& command, Words& seen) {
  Words arguments(command.begin() + 1, command.end());
  arguments.emplace_back("--help");
  const Outcome help = run_voxwatch(arguments);
  SCOPED_TRACE(help.out);
  ASSERT_EQ(help.status, 0);
  seen.push_back(command.back());
  const Words examples = lines_under("Example:", help.out);
  const Words below = lines_under("SUBCOMMANDS:", help.out);
  EXPECT_FALSE(examples.empty() && below.empty());
  for (const std::string& line : examples) {
    const Words example = words_of(line);
    ASSERT_TRUE(example.size() >= command.size() &&
                std::equal(command.begin(), command.end(), example.begin()));
    expect_parses(example);
  }
  for (const std::string& line : below) {
    if (line.starts_with("   ")) continue;  // a summary's second line
    Words longer = command;
    longer.push_back(words_of(line).at(0));
    walk(longer, seen);
  }
}

TEST(Help, OfEveryCommandHasAnExampleThatParses) {
  Words seen;
  walk({"voxwatch"}, seen);
  EXPECT_THAT(seen, ::testing::IsSupersetOf({"console", "track", "calibrate", "doctor"}));
}

TEST(Help, AWrongExampleWouldBeNoticed) {
  for (const Words& wrong :
       {Words{"track", "site.yaml", "--left-over"},
        Words{"track", "site.yaml", "--out", "a.csv", "--duration", "long", "--left-over"},
        Words{"track", "site.yaml", "--out", "a.csv", "--gone", "--left-over"}}) {
    EXPECT_THAT(run_voxwatch(wrong).err,
                ::testing::Not(::testing::HasSubstr("argument was not expected: --left-over\n")));
  }
}

}  // namespace
}  // namespace voxwatch::testing
