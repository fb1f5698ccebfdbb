#include "app/console/video_export.h"

#include <QApplication>
#include <QTimer>
#include <clocale>
#include <format>
#include <iostream>

#include "app/cli/interruption.h"
#include "app/cli/progress_bar.h"
#include "app/console/display.h"
#include "core/engine/input_files.h"
#include "core/engine/inputs.h"
#include "core/export/export.h"
#include "core/files/output_file.h"
#include "core/recording/shortfall.h"
#include "ui/scene/view_film.h"

namespace voxwatch::console {

void export_video(const cli::VideoArguments& arguments) {
  const TimeSpan wanted{arguments.from_s.value_or(TimeSpan{}.from_s),
                        arguments.until_s.value_or(TimeSpan{}.until_s)};
  const Recording recording(arguments.recording);
  // Before the display, so that a wrong span is told also where there is none.
  const ui::FilmRequest request{recording.folder(), arguments.out, recording.stored_part_of(wanted),
                                arguments.speed.value_or(1), arguments.original};
  EngineDescription run = recording.description();
  std::vector<std::filesystem::path> inputs = own_files_near(recording.folder(), arguments.out);
  if (!arguments.site.empty()) {
    const Site other = open_site(arguments.site);
    run.site = with_stand_ins(*run.site, &other);
    std::ranges::move(files_of_site(other), std::back_inserter(inputs));
  }
  {
    const OutputFile trial(arguments.out, inputs);
  }
  cli::catch_interruptions();
  const auto application = open_display();
  std::setlocale(LC_NUMERIC, "C");

  std::exception_ptr failure;
  ui::ViewFilm film(request, std::move(run), nullptr, std::nullopt, [&](const std::exception_ptr& error) {
    failure = error;
    QApplication::exit();
  });
  cli::ProgressBar bar;
  QTimer ticks;
  ticks.callOnTimeout([&] {
    if (cli::interrupted()) film.cancel();
    bar.show(film.progress(), "");
  });
  ticks.start(100);
  QApplication::exec();
  if (failure) std::rethrow_exception(failure);
  if (!film.saved()) throw std::runtime_error("interrupted; nothing was saved");
  Shortfall shortfall(recording, wanted);
  for (const StepRecord& step : recording.steps_in(wanted))
    shortfall.pass(step, recording.tracks_at(step.number).has_value());
  for (const std::string& sentence : shortfall.sentences()) bar.say("voxwatch: warning: " + sentence);
  bar.say(std::format("Exported {:.1f} s of video to {}",
                      static_cast<double>(film.frames()) / ui::ViewFilm::kFps,
                      arguments.out == "-" ? "standard output" : arguments.out.string()));
}

}  // namespace voxwatch::console
