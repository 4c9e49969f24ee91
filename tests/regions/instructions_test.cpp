#include "regions/instructions.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>

namespace g1 {
namespace {

RC_GTEST_PROP(Instructions, VectorAndScalarCardFiltersFindTheSameWords, (std::uint32_t one, std::uint32_t other)) {
  ReferenceFilter filter{std::min(one, other), std::max(one, other), *rc::gen::element(0U, 16U, 17U, 22U)};
  const auto listed = *rc::gen::container<std::set<std::uint32_t>>(rc::gen::inRange(0U, 256U));
  for (const std::uint32_t region : listed) filter.list(region + 256);
  alignas(card_bytes) std::array<std::uint32_t, 128> card{};
  CardWords expected{};
  for (std::size_t index = 0; std::uint32_t& word : card) {
    word = *rc::gen::oneOf(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>()),
                           rc::gen::element(0U, ~0U, filter.first - 1, filter.first, filter.last, filter.last + 1));
    const bool in_listed_region = filter.region_shift == 0 || listed.contains((word >> filter.region_shift) % 256);
    if (filter.first <= word && word <= filter.last && in_listed_region)
      expected.at(index / 64) |= 1ULL << (index % 64);
    ++index;
  }
  RC_ASSERT(filter_words(reinterpret_cast<Address>(card.data()), filter) == expected);
  RC_ASSERT(filter_words_scalar(reinterpret_cast<Address>(card.data()), filter) == expected);
}

}  // namespace
}  // namespace g1
