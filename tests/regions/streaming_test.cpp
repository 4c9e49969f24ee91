#include "regions/streaming.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace g1 {
namespace {

void expect_exact_range(std::size_t start, std::size_t words, bool wide) {
  std::array<std::uint64_t, 64> from{};
  std::iota(from.begin(), from.end(), 1);
  alignas(cache_line_bytes) std::array<std::uint64_t, 64> to{};
  const auto at = [&](std::size_t word) { return reinterpret_cast<Address>(&to.at(word)); };

  std::array<std::uint64_t, 64> expected{};
  std::copy_n(from.begin() + 1, words + 1, expected.begin() + static_cast<std::ptrdiff_t>(start));
  expected.at(start) = 99;
  stream_copy(at(start), 99, reinterpret_cast<Address>(&from[1]), (words + 1) * 8, wide);
  finish_streaming();
  EXPECT_EQ(to, expected);

  to = expected = from;
  std::fill_n(expected.begin() + static_cast<std::ptrdiff_t>(start), words, 0);
  stream_zeros({at(start), at(start + words)}, wide);
  finish_streaming();
  EXPECT_EQ(to, expected);
}

TEST(Streaming, WritesExactlyItsRangeAtEitherWidth) {
  for (const bool wide : {false, has_wide_instructions()}) {
    for (std::size_t start = 0; start < 8; ++start) {
      for (std::size_t words = 0; words < 40; ++words) expect_exact_range(start, words, wide);
    }
  }
}

}  // namespace
}  // namespace g1
