// References into optional regions.
//
// A pause cleans the cards that it scans, and its copies are in no remembered set. So the set of an optional region
// lacks some references by the time that its round comes. Workers list the slots of those as they meet them.
#pragma once

#include "g1/evacuation/evacuator.h"

namespace g1 {

/// Before an optional round, whose regions are tagged as collected: makes roots of the listed `slots` that point into
/// them, and keeps the others for later rounds. Returns how many cards it marked.
///
/// No slot may become a task twice. So one in an old region gets a mark on `cards`, where it may have one already, and
/// only one in a survivor region goes straight to `tasks`.
std::size_t merge_optional_slots(const RegionTable& regions, std::vector<Slot*>& slots, CardTable& cards,
                                 WorkStack<CopyTask>& tasks);

}  // namespace g1
