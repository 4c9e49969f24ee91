// Checks a stopped heap. It shares no tracing, card scanning or bitmap walking with the collector, so that a fault
// there cannot hide itself.
#pragma once

#include <functional>

#include "concurrent/snapshot.h"
#include "g1/root_set.h"

namespace g1 {

/// Each function throws VerifyFailed at the first fault. TLABs must be retired.

/// Every region is well formed; every reference that a mutator or a card scan could follow leads to an object; and
/// every reference that a pause has to find is on a marked card or in a remembered set.
void verify_heap(HeapMemory& memory, RootSet& roots);

/// When marking has ended: every reachable object is marked, or is newer than the snapshot.
void verify_marking(HeapMemory& memory, RootSet& roots, const Snapshot& snapshot);

/// After a concurrent marking: `counted(region)` is the size of the region's marked objects and of those above TAMS.
void verify_live_bytes(const HeapMemory& memory, const Snapshot& snapshot,
                       const std::function<std::size_t(const Region&)>& counted);

/// Between cycles.
void verify_no_marks(const HeapMemory& memory);

}  // namespace g1
