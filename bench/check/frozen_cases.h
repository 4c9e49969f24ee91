// Cases on heaps that no mutator touches, where a marker has to mark exactly what the roots reach.
#pragma once

#include "bench/check/hard_shapes.h"
#include "bench/check/witness.h"
#include "concurrent/marker_choice.h"

namespace g1 {

/// Marks a shape several times with 1 to 16 workers, all played by the calling thread. One marking is aborted.
void check_played(const MarkerChoice& choice, const HardShape& shape, Dice& dice, Witness& witness);

/// The same on real threads, which pauses stop again and again. Their order is up to the operating system.
void check_threaded(const MarkerChoice& choice, const HardShape& shape, Dice& dice, Witness& witness);

/// Fails if a step marks far more objects than its budget. `shape` has objects of `shape_object_bytes`.
void check_budget(const MarkerChoice& choice, const HardShape& shape, Dice& dice, Witness& witness);

}  // namespace g1
