#include "regions/card_batch.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "regions/heap_memory.h"

namespace g1 {
namespace {

RC_GTEST_PROP(CardBatch, EntersEachCardInTheSetsOfOtherGroupsThatItPointsInto, ()) {
  // Regions 0 and 1 are a group, and so are 2 and 3, which hold the slots. 4 is alone, 5 has no set, and one is young.
  HeapMemory memory{{8 * mb, mb, 8, {}}};
  for (int count = 0; count < 6; ++count) memory.regions.take(RegionKind::old);
  const RegionIndex eden = memory.regions.take(RegionKind::eden)->index;
  memory.remsets.track({{RegionIndex{1}, RegionIndex{0}}}, true);
  memory.remsets.track({{RegionIndex{2}, RegionIndex{3}}}, true);
  memory.remsets.track({{RegionIndex{4}}}, true);
  constexpr std::uint32_t no_region = 8;
  const Geometry& geometry = memory.geometry;
  const std::uint32_t first = raw(geometry.card_of(geometry.region_start(RegionIndex{3}))) - 100;

  CardBatch batch{memory.remsets};
  std::set<std::pair<const CardSet*, CardIndex>> model;
  for (const std::uint32_t offset : *rc::gen::container<std::vector<std::uint32_t>>(rc::gen::inRange(0U, 200U))) {
    const CardIndex card{first + offset};
    const Slots slots{reinterpret_cast<Slot*>(geometry.card_start(card)), 3};
    bool young = false;
    for (Slot& slot : slots) {
      const RegionIndex region{*rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, no_region + 1))};
      slot.store(raw(region) == no_region ? Reference::null : geometry.encode(geometry.region_start(region) + 8));
      young = young || region == eden;
      if (raw(region) < 2 || raw(region) == 4) model.emplace(memory.remsets.of(region), card);
    }
    RC_ASSERT(batch.record(card, slots) == young);
  }
  batch.flush();

  std::size_t entries = 0;
  for (const std::uint32_t region : {0, 2, 4}) entries += memory.remsets.of(RegionIndex{region})->size();
  RC_ASSERT(entries == model.size());
  for (const auto& [set, card] : model) RC_ASSERT(set->contains(card));
}

}  // namespace
}  // namespace g1
