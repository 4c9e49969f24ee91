// The build runs on any x86-64 or AArch64. What newer instructions do better is chosen here, at run time.
#pragma once

#include <array>
#include <cstdint>

#include "regions/address.h"

namespace g1 {

/// Whether this CPU has AVX2, BMI2, POPCNT and PREFETCHW.
bool has_wide_instructions();

#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx2,bmi,bmi2,popcnt,prfchw"), gnu::flatten]] auto with_wide_instructions(Loop loop) {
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

/// Picks out the references into some regions, and a few others.
struct ReferenceFilter {
  std::uint32_t first = 1;
  std::uint32_t last = 0xFFFF'FFFF;
  /// Unless this is 0, `reference >> region_shift` must also have its bit in `regions`, which is one vector wide.
  unsigned region_shift = 0;
  std::array<std::uint32_t, 8> regions{};

  void list(std::uint32_t region) { regions[region / 32 % 8] |= 1U << (region % 32); }
  [[nodiscard]] bool passes(std::uint32_t word) const {
    const std::uint32_t region = word >> region_shift;
    return word - first <= last - first &&
           (region_shift == 0 || ((regions[region / 32 % 8] >> (region % 32)) & 1U) != 0);
  }
};

/// A bit for each of the 128 four-byte words of a card.
using CardWords = std::array<std::uint64_t, 2>;

/// The words of a card that pass `filter`, whether or not they are references.
CardWords filter_words(Address card, const ReferenceFilter& filter);
/// The same, without vector instructions.
CardWords filter_words_scalar(Address card, const ReferenceFilter& filter);

/// Starts to fetch every line of `extent`.
inline void prefetch(Extent extent) {
  for (Address line = extent.begin; line < extent.end; line += cache_line_bytes) __builtin_prefetch(line);
  __builtin_prefetch(extent.end - 1);
}

}  // namespace g1
