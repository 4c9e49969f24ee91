// The build runs on any x86-64 or AArch64. What newer instructions do better is chosen here, at run time.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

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

// Streaming stores bypass the cache, which saves reading the destination. They pay where whole lines are written in
// order. Addresses and sizes are multiples of 8. A thread calls `finish_streaming` before another may read the result.

#if defined(__x86_64__) && !defined(G1LAB_SANITIZED)

inline void stream_word(Address to, std::uint64_t word) {
  _mm_stream_si64(reinterpret_cast<long long*>(to), static_cast<long long>(word));  // NOLINT(google-runtime-int)
}
inline void stream_pair(Address to, const std::byte* from) {
  _mm_stream_si128(reinterpret_cast<__m128i*>(to), _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
}
inline void finish_streaming() { _mm_sfence(); }

#else

inline void stream_word(Address to, std::uint64_t word) { std::memcpy(to, &word, sizeof word); }
inline void stream_pair(Address to, const std::byte* from) { std::memcpy(to, from, 16); }
inline void finish_streaming() {}

#endif

/// Streams `bytes`, each 8 or 16 of which it reads at `source(offset)`.
template <class Source>
[[gnu::always_inline]] inline void stream(Address to, std::size_t bytes, Source source) {
  const auto one_word = [&](std::size_t at) {
    std::uint64_t word = 0;
    std::memcpy(&word, source(at), sizeof word);
    stream_word(to + at, word);
  };
  std::size_t done = std::min(bytes, reinterpret_cast<std::uintptr_t>(to) % 16);
  if (done != 0) one_word(0);
  for (; done + cache_line_bytes <= bytes; done += cache_line_bytes) {
    for (const std::size_t at : {done, done + 16, done + 32, done + 48}) stream_pair(to + at, source(at));
  }
  for (; done + 16 <= bytes; done += 16) stream_pair(to + done, source(done));
  if (done != bytes) one_word(done);
}

inline void stream_copy(Address to, Address from, std::size_t bytes) {
  stream(to, bytes, [=](std::size_t at) { return from + at; });
}

inline void stream_zeros(Extent extent) {
  static constexpr std::array<std::byte, 16> zeros{};
  stream(extent.begin, extent.bytes(), [](std::size_t) { return zeros.data(); });
}

}  // namespace g1
