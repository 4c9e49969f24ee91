#include "regions/card_set.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>
#include <thread>
#include <vector>

namespace g1 {
namespace {

constexpr std::size_t heap_bytes = 8 * mb;
constexpr std::uint32_t heap_cards = heap_bytes / card_bytes;

std::set<std::uint32_t> contents(const CardSet& set) {
  std::set<std::uint32_t> cards;
  for (std::size_t zone = 0; zone < set.zones(); ++zone) {
    set.for_each_in_zone(zone, [&](CardIndex card) { EXPECT_TRUE(cards.insert(raw(card)).second); });
  }
  return cards;
}

RC_GTEST_PROP(CardSet, AddsAWordAsItWouldEachOfItsCards, ()) {
  CardSetBudget budget;
  budget.set_limit(mb);
  CardSet set{heap_bytes, budget};
  std::set<std::uint32_t> model;
  for (const auto& [word, bits] : *rc::gen::arbitrary<std::vector<std::pair<std::uint8_t, std::uint64_t>>>()) {
    set.add_word(CardIndex{word * 64U}, bits);
    for (unsigned bit = 0; bit < 64; ++bit) {
      if (((bits >> bit) & 1U) != 0) model.insert((word * 64U) + bit);
    }
  }
  RC_ASSERT(contents(set) == model);
  RC_ASSERT(set.size() == model.size());
}

RC_GTEST_PROP(CardSet, HoldsWhatWasAddedAndMoreOnlyWhenOutOfBudget, ()) {
  const auto added =
      *rc::gen::container<std::vector<std::uint32_t>>(rc::gen::resize(100, rc::gen::inRange(0U, heap_cards)));
  const auto bitmaps = *rc::gen::element<std::size_t>(0, 1, 3, 8);
  CardSetBudget budget;
  budget.set_limit(bitmaps * 256);
  {
    CardSet set{heap_bytes, budget};
    for (const std::uint32_t card : added) set.add(CardIndex{card});
    const std::set<std::uint32_t> model{added.begin(), added.end()};
    const std::set<std::uint32_t> held = contents(set);
    RC_ASSERT(std::ranges::includes(held, model));
    RC_ASSERT(bitmaps < 8 || held == model);
    RC_ASSERT(set.size() == held.size());
    for (std::uint32_t card = 0; card < heap_cards; card += 7)
      RC_ASSERT(set.contains(CardIndex{card}) == held.contains(card));
    RC_ASSERT(budget.peak() <= (bitmaps * 256) + (set.zones() * 8));
  }
  RC_ASSERT(budget.used() == 0U);
}

TEST(CardSet, CoarsensFromAFewCardsToABitmapToAFullZone) {
  CardSetBudget budget;
  budget.set_limit(256);
  CardSet set{heap_bytes, budget};
  EXPECT_EQ(budget.used(), 0U);
  for (std::uint32_t card = 0; card < 5; ++card) set.add(CardIndex{card});
  const std::size_t directory = budget.used();
  set.add(CardIndex{5});
  EXPECT_EQ(budget.used(), directory + 256);
  for (std::uint32_t card = 0; card < 6; ++card) set.add(CardIndex{CardSet::zone_cards + card});
  EXPECT_EQ(budget.used(), directory + 256);
  EXPECT_EQ(set.size(), 6 + CardSet::zone_cards);
}

TEST(CardSet, LosesNothingWhenThreadsRace) {
  for (int round = 0; round < 50; ++round) {
    CardSetBudget budget;
    budget.set_limit(mb);
    CardSet set{heap_bytes, budget};
    {
      std::vector<std::jthread> threads;
      for (std::uint32_t first = 0; first < 4; ++first) {
        threads.emplace_back([&set, first] {
          for (std::uint32_t card = first; card < heap_cards; card += 4) set.add(CardIndex{card * 2049 % heap_cards});
        });
      }
    }
    ASSERT_EQ(contents(set).size(), heap_cards);
    ASSERT_EQ(set.size(), heap_cards);
  }
}

}  // namespace
}  // namespace g1
