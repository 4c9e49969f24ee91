// Freeing humongous arrays in any evacuation pause, without waiting for marking.
//
// An array whose remembered set is small and complete is doomed when the pause begins, and that set is scanned with the
// other cards. Every reference to the array then passes the evacuator, which spares it. Only primitive arrays qualify:
// freeing one that holds references would cut the paths through it out of a marking's snapshot.
#pragma once

#include <vector>

#include "regions/heap_memory.h"

namespace g1 {

/// Tags the arrays with at most `max_cards` remembered cards as doomed, and returns their first regions.
std::vector<Region*> doom_humongous_arrays(HeapMemory& memory, std::size_t max_cards);

}  // namespace g1
