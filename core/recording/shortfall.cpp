#include "core/recording/shortfall.h"

#include <algorithm>
#include <format>
#include <utility>

#include "core/files/words.h"

namespace voxwatch {
namespace {

std::string places_of(const std::vector<TimeSpan>& spans) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> places;
  for (const TimeSpan span : std::span(spans).first(std::min(spans.size(), kMostNamed))) {
    places.push_back(span.from_s == span.until_s
                         ? std::format("at {:.2f} s", span.from_s)
                         : std::format("from {:.2f} to {:.2f} s", span.from_s, span.until_s));
  }
  if (spans.size() > kMostNamed) {
    places.push_back(
        std::format("in {} more places until {:.2f} s", spans.size() - kMostNamed, spans.back().until_s));
  }
  return listed(places, "and");
}

std::vector<TimeSpan> gaps_of_steps(const Recording& recording, TimeSpan span) {
  std::vector<TimeSpan> spans;
  for (const Gap& gap : recording.gaps(span)) {
    if (gap.kind == GapKind::kSteps) spans.push_back(gap.span);
  }
  return spans;
}

}  // namespace

void Shortfall::pass(const StepRecord& step, bool readable) {
  if (is_salvaged(step)) {
    ++salvaged_since_;
  } else {
    const std::int64_t missing = last_listed_ ? step.serial - last_listed_->serial - 1 - salvaged_since_ : 0;
    if (missing > 0 && gaps_of_steps(recording_, {last_listed_->time_s, step.time_s}).empty())
      add_damage({last_listed_->time_s, step.time_s}, missing, false);
    last_listed_ = step;
    salvaged_since_ = 0;
  }
  if (readable) {
    ++read_steps_;
  } else {
    add_damage({step.time_s, step.time_s}, 1, last_was_damaged_);
  }
  last_was_damaged_ = !readable;
}

void Shortfall::add_damage(TimeSpan span, std::int64_t steps, bool goes_on) {
  damaged_steps_ += steps;
  if (!damaged_.empty() && (goes_on || span.from_s <= damaged_.back().until_s)) {
    damaged_.back() = {std::min(damaged_.back().from_s, span.from_s), span.until_s};
  } else {
    damaged_.push_back(span);
  }
}

std::vector<std::string> Shortfall::sentences() const {
  const TimeSpan all = recording_.extent().value_or(Extent{}).span();
  const std::optional<std::string> gaps = of_gaps();
  const std::optional<std::string> ending = of_ending(all.until_s);
  std::vector<std::string> lines;
  if (damaged_steps_ > 0) {
    lines.push_back(std::format("{} {} damaged and left out, {}", damaged_steps_,
                                damaged_steps_ == 1 ? "step is" : "steps are", places_of(damaged_)));
  }
  if (const std::vector<std::string> parts = recording_.damage(); !parts.empty()) {
    lines.push_back(
        std::format("the recording's database is damaged, and has lost some or all of {}; what "
                    "is left runs from {:.2f} to {:.2f} s",
                    listed(parts, "and"), all.from_s, all.until_s));
  }
  if (gaps) lines.push_back(*gaps);
  if (ending) lines.push_back(*ending);
  return lines;
}

std::optional<std::string> Shortfall::of_gaps() const {
  const std::vector<TimeSpan> gaps = gaps_of_steps(recording_, span_);
  if (gaps.empty()) return std::nullopt;
  return std::format("the recording has {}, as its disk was too slow: nothing was stored {}",
                     gaps.size() == 1 ? "a gap" : "gaps", places_of(gaps));
}

std::optional<std::string> Shortfall::of_ending(double last_s) const {
  const Ending ending = recording_.ending();
  if (ending == Ending::kGrowing || ending == Ending::kStopped || span_.until_s < last_s) return std::nullopt;
  const char* cause = "was cut off";
  if (ending == Ending::kFailed) cause = "stopped when a write failed";
  if (ending == Ending::kReserve) cause = "stopped at the disk's reserve";
  return std::format("the recording {}, and ends at {:.2f} s", cause, last_s);
}

}  // namespace voxwatch
