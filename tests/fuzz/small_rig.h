// Three small cameras round one flyer, from which the binary targets make their seeds. Any thread.
#pragma once

#include "core/site/site.h"
#include "core/tracking/step.h"

namespace voxwatch::fuzz {

const Site& small_site();

// What its cameras see in that step: the flyer, and so many specks beside it.
Step small_step(int number, int specks = 0);

// Tracks one step of the small site, with checked_backend.h in place of a kernel.
void try_step(const Step& step);

// Tracks a point or a crowd in the middle of each picture, likewise.
void try_tracking(const Site& site, const Settings& settings);

}  // namespace voxwatch::fuzz
