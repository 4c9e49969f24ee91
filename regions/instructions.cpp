#include "regions/instructions.h"

#include <algorithm>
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

/// Only whole lines are streamed, from `vector_at(offset)`. Those at the ends are shared with other objects, and are
/// left to `write(offset, bytes)`.
template <class Write, class VectorAt>
void stream(Address to, std::size_t bytes, Write write, VectorAt vector_at) {
  const auto start = reinterpret_cast<std::uintptr_t>(to);
  std::size_t done = std::min(bytes, align_up(start, cache_line_bytes) - start);
  write(0, done);
  for (; done + cache_line_bytes <= bytes; done += cache_line_bytes) {
#pragma GCC unroll 4
    for (std::size_t part = 0; part < cache_line_bytes; part += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + done + part), vector_at(done + part));
    }
  }
  write(done, bytes - done);
}

}  // namespace

bool has_wide_instructions() {
  static const bool has =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");  // NOLINT(*-bool-conversion)
  return has;
}

CardWords words_in_range(Address card, ReferenceRange range) {
  return has_wide_instructions() ? words_in_range_avx2(card, range) : words_in_range_scalar(card, range);
}

void stream_copy(Address to, Address from, std::size_t bytes) {
  stream(
      to, bytes, [&](std::size_t at, std::size_t count) { std::memcpy(to + at, from + at, count); },
      [&](std::size_t at) { return _mm_loadu_si128(reinterpret_cast<__m128i*>(from + at)); });
}

void stream_zeros(Extent extent) {
  stream(
      extent.begin, extent.bytes(), [&](std::size_t at, std::size_t count) { std::memset(extent.begin + at, 0, count); },
      [](std::size_t) { return _mm_setzero_si128(); });
}

void finish_streaming() { _mm_sfence(); }

#else

bool has_wide_instructions() { return false; }
CardWords words_in_range(Address card, ReferenceRange range) { return words_in_range_scalar(card, range); }
void stream_copy(Address to, Address from, std::size_t bytes) { std::memcpy(to, from, bytes); }
void stream_zeros(Extent extent) { std::memset(extent.begin, 0, extent.bytes()); }
void finish_streaming() {}

#endif

}  // namespace g1
