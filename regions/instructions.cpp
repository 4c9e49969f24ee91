#include "regions/instructions.h"

#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace g1 {

CardWords words_in_range_scalar(Address card, ReferenceRange range) {
  CardWords found{};
  for (std::size_t index = 0; index < card_bytes / sizeof(Slot); ++index) {
    std::uint32_t word = 0;
    std::memcpy(&word, card + (index * sizeof word), sizeof word);
    found[index / 64] |= std::uint64_t{word - range.first <= range.last - range.first ? 1U : 0U} << (index % 64);
  }
  return found;
}

#ifdef __x86_64__

namespace {

[[gnu::target("avx2")]] CardWords words_in_range_avx2(Address card, ReferenceRange range) {
  const __m256i first = _mm256_set1_epi32(static_cast<int>(range.first));
  const __m256i width = _mm256_set1_epi32(static_cast<int>(range.last - range.first));
  const auto* vector = reinterpret_cast<const __m256i*>(card);
  CardWords found{};
  for (std::uint64_t& bits : found) {
#pragma GCC unroll 8
    for (unsigned shift = 0; shift < 64; shift += 8) {
      const __m256i offsets = _mm256_sub_epi32(_mm256_load_si256(vector++), first);
      const __m256i inside = _mm256_cmpeq_epi32(_mm256_min_epu32(offsets, width), offsets);
      bits |= static_cast<std::uint64_t>(_mm256_movemask_ps(_mm256_castsi256_ps(inside))) << shift;
    }
  }
  return found;
}

}  // namespace

bool has_wide_instructions() {
  static const bool has = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                          __builtin_cpu_supports("prfchw");  // NOLINT(*-bool-conversion)
  return has;
}

CardWords words_in_range(Address card, ReferenceRange range) {
  return has_wide_instructions() ? words_in_range_avx2(card, range) : words_in_range_scalar(card, range);
}

#else

bool has_wide_instructions() { return false; }
CardWords words_in_range(Address card, ReferenceRange range) { return words_in_range_scalar(card, range); }

#endif

}  // namespace g1
