#pragma once

#include <cstddef>

#include "g1/options/flag_set.h"

namespace g1 {

/// Resolves the three heap sizes, the region size and the object alignment. Throws BadInput if they cannot be met.
void size_heap(FlagSet& flags, std::size_t memory_bytes);

}  // namespace g1
