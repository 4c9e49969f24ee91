#pragma once

#include "g1/root_set.h"
#include "regions/heap_memory.h"

namespace g1 {

/// The size of the marked objects that the roots reach, by an exact trace of a stopped heap. What else is marked is
/// floating garbage.
std::size_t reachable_marked_bytes(const HeapMemory& memory, RootSet& roots);

}  // namespace g1
