#include <format>
#include <memory>
#include <thread>
#include <utility>

#include "app/cli/commands.h"
#include "app/cli/counted.h"
#include "app/cli/interruption.h"
#include "app/cli/progress_bar.h"
#include "core/engine/tables.h"
#include "core/files/output_file.h"
#include "core/remote/attach_settings.h"
#include "core/remote/track_stream.h"

namespace voxwatch::cli {
namespace {

using remote::Reception;

struct ListenArguments {
  std::string address;
  std::filesystem::path out;
  std::optional<double> duration_s;
  SettingsRequest settings;
};

struct Tally {
  Reception reception = Reception::kAwaited;
  std::int64_t steps = 0, rows = 0, missed = 0;
};

void tell_of_change(Reception before, Reception now, const std::string& source, ProgressBar& bar) {
  if (now == before) return;
  if (before == Reception::kAwaited) bar.say("Hearing " + source);
  if (now == Reception::kSilent) bar.say("voxwatch: warning: " + source + " is silent; waiting for it");
  if (before == Reception::kSilent && now == Reception::kHeard) bar.say("Hearing " + source + " again");
}

Tally write_rows(remote::TrackReceiver& receiver, const std::string& source, std::optional<double> duration_s,
                 OutputFile& file, ProgressBar& bar) {
  Tally tally;
  for (bool done = false; !done;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    const remote::TrackReceiver::Yield yield = receiver.take();
    tell_of_change(std::exchange(tally.reception, yield.reception), yield.reception, source, bar);
    if (yield.missed > tally.missed) {
      bar.say(
          std::format("voxwatch: warning: {} missed{}", counted(yield.missed - tally.missed, "step"),
                      yield.steps.empty() ? "" : std::format(" before {:.2f} s", yield.steps.back().time_s)));
    }
    tally.missed = yield.missed;
    for (const FusionResult& step : yield.steps) {
      file.write(track_rows(step));
      ++tally.steps;
      tally.rows += std::ssize(step.tracks);
    }
    bar.show(duration_s ? std::optional(bar.elapsed_s() / *duration_s) : std::nullopt,
             counted(tally.rows, "row"));
    done = yield.reception > Reception::kSilent || interrupted() ||
           (duration_s && bar.elapsed_s() >= *duration_s);
  }
  return tally;
}

void listen(const ListenArguments& arguments) {
  const NetworkSettings settings = settings_for_attaching(arguments.settings, arguments.address, "HOST:PORT");
  // An address wins, so that the engine's own configuration can be given too.
  const bool from_group = settings.multicast.enabled && arguments.address.empty();
  const std::string source =
      from_group ? std::format("the group {}:{}", settings.multicast.group, settings.multicast.port)
                 : "the engine at " + settings.endpoint;
  catch_interruptions();
  std::vector<std::filesystem::path> inputs = arguments.settings.config_files;
  if (!settings.certificate.empty()) inputs.emplace_back(settings.certificate);
  OutputFile file(arguments.out, inputs);
  remote::TrackReceiver receiver(from_group ? join_multicast(settings) : connect_to_engine(settings));
  file.write(kTracksHeader);
  ProgressBar bar;
  bar.say("Waiting for " + source);
  const Tally tally = write_rows(receiver, source, arguments.duration_s, file, bar);

  if (receiver.refused() > 0)
    bar.say("voxwatch: warning: " + counted(receiver.refused(), "message") + " could not be understood");
  if (tally.reception == Reception::kAwaited) {
    throw std::runtime_error(std::format(
        "{} was not heard, and no table was saved; the engine must run with {}", source,
        from_group ? "network.multicast.enabled" : "network.serve, and any certificates must be of one set"));
  }
  const bool failed = tally.reception == Reception::kSuperseded || tally.reception == Reception::kSilent;
  if (!failed) file.commit();
  const std::filesystem::path saved =
      failed ? file.commit_incomplete().value_or(arguments.out) : arguments.out;
  bar.say(std::format("Wrote {} of {} to {}; {} missed", counted(tally.rows, "row"),
                      counted(tally.steps, "step"), saved.string(), counted(tally.missed, "step")));
  if (tally.reception == Reception::kSuperseded)
    throw std::runtime_error(
        "the engine has started again, with new times and ids; the table holds the run before");
  if (tally.reception == Reception::kSilent)
    throw std::runtime_error(source + " was silent at the end, so the table stops early");
}

}  // namespace

void add_listen(CommandLine& line) {
  const auto arguments = std::make_shared<ListenArguments>();
  line.add("listen", "Write the tracks of an engine that runs elsewhere")
      .text("ADDRESS", arguments->address, "HOST:PORT",
            "Where it serves; by default network.endpoint or, with network.multicast.enabled, the group")
      .required("--out", arguments->out, "The table of tracks; - for standard output")
      .number("--duration", arguments->duration_s, 0.001, kMaxTimeS,
              "Stop after so many seconds; by default when the engine's run ends")
      .settings(arguments->settings)
      .example("voxwatch listen 127.0.0.1:7460 --out tracks.csv --duration 60")
      .run([arguments] { listen(*arguments); });
}

}  // namespace voxwatch::cli
