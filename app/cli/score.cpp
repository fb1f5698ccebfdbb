#include "core/scoring/score.h"

#include <format>
#include <iostream>
#include <memory>

#include "app/cli/commands.h"
#include "core/scoring/path_table.h"
#include "core/simulation/scenario_address.h"
#include "core/simulation/scenario_file.h"
#include "core/simulation/simulated_site.h"
#include "core/simulation/simulation.h"

namespace voxwatch::cli {
namespace {

constexpr double kLatestTimeS = 1e12;

struct ScoreArguments {
  std::filesystem::path tracks;
  std::filesystem::path truth;
  std::optional<double> gate_m;
  std::optional<double> from_s;
  std::optional<double> until_s;
  bool json = false;
};

ScoreRules rules_of(const ScoreArguments& arguments) {
  if (!arguments.gate_m)
    throw InputError("--gate is required: how many metres a track may be from its target");
  ScoreRules rules{.gate_m = *arguments.gate_m};
  rules.from_s = arguments.from_s.value_or(rules.from_s);
  rules.until_s = arguments.until_s.value_or(rules.until_s);
  if (rules.from_s > rules.until_s) throw InputError("--from must not be later than --until");
  return rules;
}

std::string as_json(const Score& score) {
  return std::format(
      R"({{"recall": {:.6f}, "false_share": {:.6f}, "mean_error_m": {}, "id_switches": {}, "tracks": {}, )"
      R"("false_tracks": {}{}}})",
      score.recall, score.false_share,
      score.mean_error_m ? std::format("{:.6f}", *score.mean_error_m) : "null", score.id_switches,
      score.tracks, score.false_tracks,
      score.inside_95 ? std::format(R"(, "inside_95": {:.6f})", *score.inside_95) : "");
}

std::string as_table(const Score& score) {
  return std::format(
      "Recall             {:.4f}\n"
      "False share        {:.4f}\n"
      "Mean error         {}\n"
      "Identity switches  {}\n"
      "Tracks             {}\n"
      "False tracks       {}{}",
      score.recall, score.false_share,
      score.mean_error_m ? std::format("{:.4f} m", *score.mean_error_m) : "no match", score.id_switches,
      score.tracks, score.false_tracks,
      score.inside_95 ? std::format("\nInside 95%         {:.4f}", *score.inside_95) : "");
}

// YAML is never a table, so a scenario with a slip in it gets a scenario's message.
std::vector<Path> read_truth(const std::filesystem::path& source) {
  if (!may_be_scenario(source)) return read_paths(source);
  return Simulation(read_scenario(source)).truth();
}

void score(const ScoreArguments& arguments) {
  const ScoreRules rules = rules_of(arguments);
  const std::vector<Path> tracks = read_paths(arguments.tracks);
  const std::vector<Path> truth = read_truth(arguments.truth);
  const Score result = score_tracks(tracks, truth, rules);
  if (result.instants == 0 && !truth.empty()) {
    throw InputError({arguments.truth}, "holds no time within --from and --until");
  }
  std::cout << (arguments.json ? as_json(result) : as_table(result)) << '\n';
}

}  // namespace

void add_score(CommandLine& line) {
  const auto arguments = std::make_shared<ScoreArguments>();
  line.add("score", "Compare tracks with the truth")
      .required("TRACKS", arguments->tracks, "A table with the columns time, id, x, y and z")
      .required("TRUTH", arguments->truth, "A table like it, or a scenario")
      .number("--gate", arguments->gate_m, 1e-6, 1e6,
              "How many metres a track may be from its target; required")
      .number("--from", arguments->from_s, -kLatestTimeS, kLatestTimeS,
              "Leave out what is before this site time")
      .number("--until", arguments->until_s, -kLatestTimeS, kLatestTimeS,
              "Leave out what is after this site time")
      .flag("--json", arguments->json, "Print JSON")
      .example("voxwatch score tracks.csv demo/truth.csv --gate 1")
      .run([arguments] { score(*arguments); });
}

}  // namespace voxwatch::cli
