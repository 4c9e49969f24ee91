// What Remark does with the result of marking.
#pragma once

#include <vector>

#include "g1/cycle/concurrent_cycle.h"

namespace g1 {

/// Frees the old regions and humongous objects in which nothing is live, and returns the other old regions.
/// `filling`, the region that receives promotions, is not returned, and becomes null if it is freed.
std::vector<MarkedRegion> reclaim_empty_regions(HeapMemory& memory, const ConcurrentCycle& cycle, Region*& filling);

/// Gives remembered sets back to the humongous primitive arrays that lost theirs in a Full GC.
void track_humongous_arrays(HeapMemory& memory);

}  // namespace g1
