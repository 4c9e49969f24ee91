#include "regions/instructions.h"

#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace g1 {

CardWords filter_words_scalar(Address card, const ReferenceFilter& filter) {
  CardWords found{};
  for (std::size_t index = 0; index < card_bytes / sizeof(Slot); ++index) {
    std::uint32_t word = 0;
    std::memcpy(&word, card + (index * sizeof word), sizeof word);
    found[index / 64] |= std::uint64_t{filter.passes(word) ? 1U : 0U} << (index % 64);
  }
  return found;
}

#ifdef __x86_64__

namespace {

template <bool ByRegion>
[[gnu::target("avx2")]] CardWords filter_words_avx2(Address card, const ReferenceFilter& filter) {
  const __m256i first = _mm256_set1_epi32(static_cast<int>(filter.first));
  const __m256i width = _mm256_set1_epi32(static_cast<int>(filter.last - filter.first));
  const __m256i regions = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(filter.regions.data()));
  const __m128i region_shift = _mm_cvtsi32_si128(static_cast<int>(filter.region_shift));
  const auto* vector = reinterpret_cast<const __m256i*>(card);
  CardWords found{};
  for (std::uint64_t& bits : found) {
#pragma GCC unroll 8
    for (unsigned shift = 0; shift < 64; shift += 8) {
      const __m256i words = _mm256_load_si256(vector++);
      const __m256i offsets = _mm256_sub_epi32(words, first);
      __m256i inside = _mm256_cmpeq_epi32(_mm256_min_epu32(offsets, width), offsets);
      if constexpr (ByRegion) {
        // Shifts each region's bit into the sign.
        const __m256i region = _mm256_srl_epi32(words, region_shift);
        const __m256i row = _mm256_permutevar8x32_epi32(regions, _mm256_srli_epi32(region, 5));
        inside = _mm256_and_si256(inside, _mm256_sllv_epi32(row, _mm256_andnot_si256(region, _mm256_set1_epi32(31))));
      }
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

CardWords filter_words(Address card, const ReferenceFilter& filter) {
  if (!has_wide_instructions()) return filter_words_scalar(card, filter);
  return filter.region_shift != 0 ? filter_words_avx2<true>(card, filter) : filter_words_avx2<false>(card, filter);
}

#else

bool has_wide_instructions() { return false; }
CardWords filter_words(Address card, const ReferenceFilter& filter) { return filter_words_scalar(card, filter); }

#endif

}  // namespace g1
