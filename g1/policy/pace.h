// Keeping to the goal between pauses, as cards are marked: eden is sized again, and dirty cards get a ceiling.
//
// Eden gives way to the cards that only a pause can remove, but to dirty ones only up to a share of the goal. Beyond
// that a smaller eden would not help, as every pause would scan the same backlog again. Refining it has to be done
// once.
#pragma once

#include "g1/policy/young_size.h"

namespace g1 {

/// `heap` counts the eden regions that are taken, of which the last has just been begun. The young size is not fixed.
Pace choose_pace(const Settings& settings, const Predictor& predictor, const Occupancy& heap, NextPause next,
                 const CardBacklog& cards);

}  // namespace g1
