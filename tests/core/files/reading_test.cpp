#include <gtest/gtest.h>

#include <array>
#include <format>
#include <vector>

#include "core/files/dates.h"
#include "core/files/scalars.h"
#include "core/files/table_reader.h"
#include "core/files/text_file.h"
#include "core/files/yaml_reader.h"
#include "tests/support/messages.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {
namespace {

using namespace std::string_view_literals;
using Rows = std::vector<std::array<double, 2>>;

std::string text_of(std::string_view bytes, std::size_t max_bytes = 100) {
  return read_text_file(ScratchFolder().write("saved.txt", bytes), max_bytes);
}

Rows rows_of(std::string_view saved) {
  TableReader table(ScratchFolder().write("table.csv", saved), {"time", "x"});
  Rows rows;
  while (table.next_row()) rows.push_back({table.real(table.column("time")), table.real(table.column("x"))});
  return rows;
}

std::string table_refusal(std::string_view saved) {
  return refusal_of([&] { rows_of(saved); });
}

std::string yaml_refusal(std::string_view text) {
  return refusal_of([&] { YamlNode::parse(text, "a.yaml"); });
}

TEST(TextFile, IsTheSameWhicheverEditorSavedIt) {
  for (const std::string_view saved : {"ü\nz"sv, "\xEF\xBB\xBFü\r\nz"sv, "ü\rz"sv, "\xFC\r\nz"sv,
                                       "\xFF\xFE\xFC\0\r\0\n\0z\0"sv, "\xFE\xFF\0\xFC\0\n\0z"sv}) {
    EXPECT_EQ(text_of(saved), "ü\nz");
  }
}

TEST(TextFile, SaysWhyItCannotBeRead) {
  const ScratchFolder folder;
  EXPECT_TRUE(mentions(refusal_of([&] { read_text_file(folder / "gone.csv", 9); }), {"gone.csv", "No such"}));
  EXPECT_TRUE(mentions(refusal_of([&] { read_text_file(folder.path(), 9); }), {"is a folder"}));
  EXPECT_TRUE(mentions(refusal_of([] { text_of("PK\3\4\0\0"sv); }), {"saved.txt", "not a text file"}));
  EXPECT_TRUE(mentions(refusal_of([] { text_of("12345", 4); }), {"is larger than"}));
}

TEST(Scalars, TakeOnlyFiniteNumbersWithNothingAfterThem) {
  EXPECT_EQ(parse_real(" +1.5e2 "), 150);
  EXPECT_EQ(parse_real("\u22120.25"), -0.25);
  for (const char* text : {"", "nan", "-inf", "1e999", "1.5m", "--1", "+-1", "1,5"}) {
    EXPECT_FALSE(parse_real(text)) << text;
  }
  EXPECT_EQ(parse_whole("1e6"), 1'000'000);
  EXPECT_FALSE(parse_whole("2.5"));
}

TEST(Scalars, AreWrittenInTheFewestDigitsThatLoseNothing) {
  EXPECT_EQ(number_text(1e6), "1000000");
  EXPECT_EQ(number_text(0.1), "0.1");
  EXPECT_EQ(number_text(0.1 + 0.2), "0.30000000000000004");
}

TEST(Dates, AreTheSameInstantHoweverTheyAreWritten) {
  for (const char* text : {"2026-05-01T04:30:00.25Z", "2026-05-01 04:30:00,25", "2026/05/01 04:30:00.25 UTC",
                           "20260501t043000.25z", "2026-05-01T10:00:00.25+05:30",
                           "2026-04-30 23:30:00.25 -0500", "2026-05-01T06:30:00.25+02"}) {
    const UtcTime time = parse_utc(text).value_or(UtcTime{});
    EXPECT_EQ(time.seconds_after(1'777'609'800), 0.25) << text;
    EXPECT_EQ(time.text(), "2026-05-01T04:30:00.25Z") << text;
  }
  for (const char* text :
       {"01/05/2026 04:30:00", "2026-02-30T00:00:00Z", "2026-05-01", "2026-05-01 04:30:00 PM",
        "2026-05-01T04:30:00 CEST", "2026-05-01T04:30:00.Z", "1777609800.25", "20260501"}) {
    EXPECT_FALSE(parse_utc(text)) << text;
  }
}

TEST(Table, IsTheSameWhicheverProgramSavedIt) {
  for (const char* saved : {
           "time,x\n0.5,1200.25\n1,-3",
           "X , Time,note\n1200.25, 0.5,\"a, \"\"b\"\"\nc\"\n-3,1,\n",
           "sep=;\ntime;x\n0,5;1.200,25\n1;-3\n;\n",
           "time\tx\n0,5\t1200,25\n1\t-3\n",
           "time;x\n0,5;1\u00A0200,25\n1;-3\n",
           "# time x\n5.0e-01  1.20025e+03\n1 -3\n",
           "\"time\",\"x\"\n\"0.5\",\"1,200.25\"\n\"1\",\"-3\"\n",
           "Export of time and x, by camera\n\ntime,x,\n0.5,1200.25,\n\n# joined\ntime,x,\n1,-3,\n",
           "Time (s),X [m]\n0.5,1200.25\n1,-3\n",
           "time_s,x_px,x\n0.5,7,1200.25\n1,8,-3\n",
           "time and x of the north camera\ntime,x\n0.5,1200.25\n1,-3\n",
           "\xEF\xBB\xBFtime,x\n0.5,1200.25\n\xEF\xBB\xBFtime,x\n#2,2\n1,-3\n",
           ",time,x\n0,0.5,1200.25\n1,1,-3\n",
       }) {
    EXPECT_EQ(rows_of(saved), (Rows{{0.5, 1200.25}, {1, -3}})) << saved;
  }
}

TEST(Table, NamesTheLineAndColumnOfABadCell) {
  EXPECT_TRUE(mentions(table_refusal("time,x\n0,1\n\n1,far\n"), {"table.csv:4:2", "column 'x'", "'far'"}));
  EXPECT_TRUE(mentions(table_refusal("time,x,note\n0,1,\"a\nb\"\nNaN,1,\n"), {"table.csv:4:1", "'NaN'"}));
  EXPECT_TRUE(mentions(table_refusal("time,x\n0,1\n1"), {"table.csv:3:2", "ends before it, with '1'"}));
  EXPECT_TRUE(mentions(table_refusal("time,x\n0,1\n#REF!,2\n"), {"table.csv:3:1", "'#REF!'"}));
}

TEST(Table, SaysWhatIsWrongWithItsHeader) {
  EXPECT_TRUE(mentions(table_refusal("frame,x\n0,1\n"), {"table.csv:1", "no column named time"}));
  EXPECT_TRUE(mentions(table_refusal("0,1\n"), {"no header", "time and x"}));
  EXPECT_TRUE(mentions(table_refusal(""), {"is empty"}));
  EXPECT_TRUE(mentions(table_refusal("time,x,x\n0,1,2\n"), {"two columns are named 'x'"}));
  EXPECT_TRUE(mentions(table_refusal("Time (ms),x\n0,1\n"), {"table.csv:1", "'time (ms)' must be in s"}));
  EXPECT_TRUE(mentions(table_refusal("time,x_mm\n0,1\n"), {"no column named x in"}));
}

TEST(Table, NeverTakesANameForAComment) {
  EXPECT_TRUE(mentions(table_refusal("id,time,x\n#1,0,1\n"), {"table.csv:2:1", "'#1' may be a name"}));
  EXPECT_EQ(rows_of("id,time,x\n# 1,0,1\n2,3,4\n"), (Rows{{3, 4}}));
}

TEST(Table, NeverGuessesWhatACommaMeans) {
  EXPECT_TRUE(mentions(table_refusal("time,x\n1,\"1,200\"\n"), {"table.csv:2:2", "ambiguous"}));
  EXPECT_TRUE(mentions(table_refusal("time;x\n0,5;1.200\n"), {"table.csv:2:2", "ambiguous"}));
  EXPECT_TRUE(mentions(table_refusal("time,x\n0,5,12,25\n"), {"table.csv:2:3", "decimal commas"}));
}

TEST(Yaml, MatchesKeysInAnyCaseAndFollowsMerges) {
  const YamlNode root =
      YamlNode::parse("a: &lens {Focal: [1, 2], fps: 30}\nb: {<<: *lens, fps: 60}", "a.yaml");
  EXPECT_EQ(root.at("b").at("focal").reals<2>(), (std::array{1.0, 2.0}));
  EXPECT_EQ(root.at("b").at("fps").real(), 60);
}

TEST(Yaml, NamesThePlaceThePathAndWhatWouldBeRight) {
  const YamlNode root = YamlNode::parse("cameras:\n  - fps: fast\n    focl: 1\n", "a.yaml");
  const YamlNode camera = root.at("cameras").items().at(0);
  EXPECT_EQ(refusal_of([&] { camera.at("fps").real(1, 9); }),
            "a.yaml:2:10: cameras[0].fps: expected a number from 1 to 9, found 'fast'");
  EXPECT_EQ(refusal_of([&] { camera.allow_keys({"fps", "focal"}); }),
            "a.yaml:3:5: unknown key 'focl' in cameras[0]; did you mean 'focal'?");
  EXPECT_EQ(refusal_of([&] { camera.at("name"); }), "a.yaml:2:5: cameras[0]: 'name' is missing");
}

TEST(Yaml, RefusesWhatWouldOtherwiseBeLostSilently) {
  EXPECT_TRUE(mentions(yaml_refusal("a: 1\nb: 2\nA: 3\n"), {"a.yaml:3:1", "duplicate key 'a'", "line 1"}));
  EXPECT_TRUE(mentions(yaml_refusal("a: 1\n---\nb: 2\n"), {"a.yaml:3:1", "second YAML document"}));
}

TEST(Yaml, NamesTheCauseOfBrokenSyntax) {
  EXPECT_TRUE(mentions(yaml_refusal("a: [1, 2\n"), {"a.yaml:", "not valid YAML"}));
  EXPECT_TRUE(mentions(yaml_refusal("a:\n\tb: 1\n  c: 2\n"), {"a.yaml:2:", "not by a tab"}));
  EXPECT_TRUE(mentions(yaml_refusal("a: \"C:\\Users\\me\"\n"), {"a.yaml:1:", "single quotes"}));
  EXPECT_TRUE(mentions(yaml_refusal("```yaml\na: 1\n```\n"), {"a.yaml:1:1", "code fence"}));
  EXPECT_TRUE(mentions(yaml_refusal("a: 1\nb:\u00A02\nc: 3\n"), {"a.yaml:2:3", "no-break space"}));
}

TEST(Yaml, KeepsWithinItsLimits) {
  EXPECT_TRUE(mentions(yaml_refusal(std::string(40, '[') + std::string(40, ']')), {"nested more than 32"}));
  std::string doubling = "k0: &k0 [1, 1]\n";
  for (int i = 1; i < 30; ++i) {
    const std::string previous = "*k" + std::to_string(i - 1);
    doubling += std::format("k{0}: &k{0} [{1}, {1}]\n", i, previous);
  }
  EXPECT_TRUE(mentions(yaml_refusal(doubling), {"more than 1000000 values"}));
}

TEST(Table, MayHaveItsUnitsInARowOfTheirOwn) {
  for (const char* units : {"s,m,km/h", "[s],[m],", "(sec),,"})
    EXPECT_EQ(rows_of(std::format("time,x,speed\n{}\n1,2,3\n", units)), (Rows{{1, 2}})) << units;
  EXPECT_TRUE(mentions(table_refusal("time,x\nms,m\n1,2\n"), {"table.csv:2:1", "must be in s, not 'ms'"}));
  EXPECT_TRUE(mentions(table_refusal("time,x\ns,m\n1,far\n"), {"table.csv:3:2", "'far'"}));
}

TEST(Table, LosesNoRowsBetweenTwoStrayQuotes) {
  EXPECT_TRUE(
      mentions(table_refusal("time,x,note\n1,2,\"\n2,3,ok\n3,4,\"\n"), {"table.csv:2:3", "a quote opens"}));
  EXPECT_EQ(rows_of("time,x,note\n1,2,\"a crow,\nthen, at last, two\"\n"), (Rows{{1, 2}}));
}

}  // namespace
}  // namespace voxwatch::testing
