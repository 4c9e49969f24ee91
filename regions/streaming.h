// Streaming stores bypass the cache, which saves reading the destination. They pay where whole lines are written in
// order. Addresses and sizes are multiples of 8. A thread calls `finish_streaming` before another may read the result.
#pragma once

#include "regions/instructions.h"

namespace g1 {

/// Copies an object of at least one word, with `header` in place of its first. `wide` needs `has_wide_instructions`.
void stream_copy(Address to, std::uint64_t header, Address from, std::size_t bytes, bool wide);

void stream_zeros(Extent extent, bool wide = has_wide_instructions());

void finish_streaming();

}  // namespace g1
