#include "regions/instructions.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <numeric>

namespace g1 {
namespace {

RC_GTEST_PROP(Instructions, VectorAndScalarCardFiltersFindTheSameWords, (std::uint32_t one, std::uint32_t other)) {
  const ReferenceRange range{std::min(one, other), std::max(one, other)};
  alignas(card_bytes) std::array<std::uint32_t, 128> card{};
  CardWords expected{};
  for (std::size_t index = 0; std::uint32_t& word : card) {
    word = *rc::gen::oneOf(rc::gen::arbitrary<std::uint32_t>(),
                           rc::gen::element(0U, ~0U, range.first - 1, range.first, range.last, range.last + 1));
    if (range.first <= word && word <= range.last) expected.at(index / 64) |= 1ULL << (index % 64);
    ++index;
  }
  RC_ASSERT(words_in_range(reinterpret_cast<Address>(card.data()), range) == expected);
  RC_ASSERT(words_in_range_scalar(reinterpret_cast<Address>(card.data()), range) == expected);
}

TEST(Instructions, AStreamedCopyWritesExactlyItsRange) {
  std::array<std::uint64_t, 64> from{};
  std::iota(from.begin(), from.end(), 1);
  for (std::size_t start = 0; start < 8; ++start) {
    for (std::size_t words = 0; words < 40; ++words) {
      alignas(cache_line_bytes) std::array<std::uint64_t, 64> to{};
      std::array<std::uint64_t, 64> expected{};
      std::copy_n(from.begin() + 1, words, expected.begin() + static_cast<std::ptrdiff_t>(start));
      stream_copy(reinterpret_cast<Address>(&to.at(start)), reinterpret_cast<Address>(&from[1]), words * 8);
      finish_streaming();
      ASSERT_EQ(to, expected);
    }
  }
}

}  // namespace
}  // namespace g1
