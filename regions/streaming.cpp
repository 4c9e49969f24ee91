#include "regions/streaming.h"

#include <algorithm>
#include <cstring>

#if defined(__x86_64__) && !defined(G1LAB_SANITIZED)
#include <immintrin.h>
#define G1LAB_STREAMS
#endif

namespace g1 {
namespace {

constexpr std::size_t word_bytes = 8;

/// Streams `Width` bytes to an address that is aligned to as many.
template <std::size_t Width>
void stream_piece(Address to, const void* from) {
  std::memcpy(to, from, Width);
}

#ifdef G1LAB_STREAMS

template <>
void stream_piece<word_bytes>(Address to, const void* from) {
  long long word = 0;
  std::memcpy(&word, from, sizeof word);
  _mm_stream_si64(reinterpret_cast<long long*>(to), word);
}

template <>
void stream_piece<16>(Address to, const void* from) {
  _mm_stream_si128(reinterpret_cast<__m128i*>(to), _mm_loadu_si128(static_cast<const __m128i*>(from)));
}

template <>
[[gnu::target("avx2")]] void stream_piece<32>(Address to, const void* from) {
  _mm256_stream_si256(reinterpret_cast<__m256i*>(to), _mm256_loadu_si256(static_cast<const __m256i*>(from)));
}

#endif

/// Streams `bytes`, each piece of which it reads at `source(offset)`.
template <std::size_t Width, class Source>
void stream_in_pieces(Address to, std::size_t bytes, Source source) {
  const std::size_t head = std::min(bytes, (0 - reinterpret_cast<std::uintptr_t>(to)) % Width);
  std::size_t done = 0;
  for (; done < head; done += word_bytes) stream_piece<word_bytes>(to + done, source(done));
#pragma GCC unroll 2
  for (; done + Width <= bytes; done += Width) stream_piece<Width>(to + done, source(done));
  for (; done < bytes; done += word_bytes) stream_piece<word_bytes>(to + done, source(done));
}

template <class Source>
void stream(Address to, std::size_t bytes, [[maybe_unused]] bool wide, Source source) {
#ifdef __x86_64__
  if (wide) {
    with_wide_instructions([=] { stream_in_pieces<32>(to, bytes, source); });
    return;
  }
#endif
  stream_in_pieces<16>(to, bytes, source);
}

}  // namespace

void stream_copy(Address to, std::uint64_t header, Address from, std::size_t bytes, bool wide) {
  stream_piece<word_bytes>(to, &header);
  stream(to + word_bytes, bytes - word_bytes, wide, [=](std::size_t at) { return from + word_bytes + at; });
}

void stream_zeros(Extent extent, bool wide) {
  static constexpr std::array<std::byte, 32> zeros{};
  stream(extent.begin, extent.bytes(), wide, [](std::size_t) { return zeros.data(); });
}

void finish_streaming() {
#ifdef G1LAB_STREAMS
  _mm_sfence();
#endif
}

}  // namespace g1
