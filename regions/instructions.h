// The build runs on any x86-64 or AArch64. What newer instructions do better is chosen here, at run time.
#pragma once

#include <array>
#include <cstdint>

#include "regions/address.h"

namespace g1 {

/// Whether this CPU has AVX2, BMI2 and POPCNT.
bool has_wide_instructions();

#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] auto with_wide_instructions(Loop loop) {
  return loop();
}
#endif

/// Returns `loop()`, which is compiled a second time, with everything that it calls inline, for newer CPUs.
template <class Loop>
auto with_best_instructions(Loop loop) {
#ifdef __x86_64__
  if (has_wide_instructions()) return with_wide_instructions(loop);
#endif
  return loop();
}

/// The references from `first` to `last`.
struct ReferenceRange {
  std::uint32_t first = 1;
  std::uint32_t last = 0xFFFF'FFFF;
};

/// A bit for each of the 128 four-byte words of a card.
using CardWords = std::array<std::uint64_t, 2>;

/// The words of a card whose value lies in `range`, whether or not they are references.
CardWords words_in_range(Address card, ReferenceRange range);
/// The same, without vector instructions.
CardWords words_in_range_scalar(Address card, ReferenceRange range);

/// A copy that bypasses the cache where it can, which saves reading the destination. Both ends are 8-byte aligned.
/// The thread calls `finish_streaming` before it hands the destination to another.
void stream_copy(Address to, Address from, std::size_t bytes);
/// The same for zeroing.
void stream_zeros(Extent extent);
void finish_streaming();

}  // namespace g1
