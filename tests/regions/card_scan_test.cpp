#include "regions/card_scan.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

namespace g1 {
namespace {

const TypeId reference_array = TypeTable::instance().add(Type::array(TypeKind::reference_array, sizeof(Slot)));

/// An old region of reference arrays, some of them dead, with the slots that a scan of each card must find.
struct Specimen {
  explicit Specimen(const std::vector<std::pair<std::uint32_t, bool>>& arrays) {
    for (const auto& [length, live] : arrays) {
      const std::size_t bytes = memory.objects.aligned(12 + (length * sizeof(Slot)));
      Address array = region.allocate(bytes, bytes).begin;
      memory.block_offsets.record(array, bytes);
      std::memset(array, 0x01, bytes);  // every word looks like a reference
      if (!live) continue;              // left without a header: reading it would be a fault
      set_array_length(array, length);
      Header{reference_array}.store(array);
      memory.marks.claim<Sharing::alone>(memory.geometry.granule_of(array));
      for (Slot& slot : memory.objects.shape_of(array).slots) live_slots.push_back(&slot);
    }
    region.parsable_bottom = region.used().end;
  }

  HeapMemory memory{{2 * mb, mb, 8, {}}};
  Region& region = *memory.regions.take(RegionKind::old);
  std::vector<Slot*> live_slots;
};

RC_GTEST_PROP(CardScanner, FindsExactlyTheLiveSlotsOnMarkedCards, (bool filtered)) {
  Specimen specimen{*rc::gen::container<std::vector<std::pair<std::uint32_t, bool>>>(
      rc::gen::pair(rc::gen::inRange(0U, 400U), rc::gen::arbitrary<bool>()))};
  HeapMemory& memory = specimen.memory;
  CardTable& table = memory.cards.current();
  const auto marked = *rc::gen::container<std::set<std::uint32_t>>(rc::gen::inRange(0U, 200U));
  for (const std::uint32_t card : marked) RC_ASSERT(table.mark(CardIndex{card}, RegionIndex{0}, Card::dirty));

  std::vector<CardTable::Marked> cards;
  table.take_marked({memory.geometry.base(), specimen.region.end}, cards);
  RC_ASSERT(cards.size() == marked.size());
  std::vector<Slot*> found;
  const ReferenceFilter any_reference;
  CardScanner scanner{memory, specimen.region, specimen.region.used().end, filtered ? &any_reference : nullptr};
  scanner.scan(cards, cards.size(), [&](CardTable::Marked, Slots slots) {
    for (Slot& slot : slots) found.push_back(&slot);
  });
  std::erase_if(specimen.live_slots, [&](Slot* slot) { return !marked.contains(raw(memory.geometry.card_of(slot))); });
  RC_ASSERT(found == specimen.live_slots);
  for (const std::uint32_t card : marked) RC_ASSERT(table[CardIndex{card}] == Card::clean);
}

}  // namespace
}  // namespace g1
