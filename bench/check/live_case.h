#pragma once

#include "bench/check/dice.h"
#include "bench/check/witness.h"
#include "g1/options/settings.h"

namespace g1 {

/// Takes a verified heap through several cycles, one of them aborted. The calling thread plays the mutator and all the
/// markers, and asks for every pause, so the dice decide everything. Of `variants`, it uses the marker with its
/// options, the termination and the barrier.
void check_live_heap(const Settings& variants, unsigned workers, Dice& dice, Witness& witness);

}  // namespace g1
