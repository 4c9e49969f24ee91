#include "g1/evacuation/optional_roots.h"

namespace g1 {

std::size_t merge_optional_slots(const RegionTable& regions, std::vector<Slot*>& slots, CardTable& cards,
                                 WorkStack<CopyTask>& tasks) {
  const Geometry& geometry = regions.geometry();
  const RegionTags& tags = regions.tags();
  std::size_t marked = 0;
  tasks.reserve(slots.size());
  std::erase_if(slots, [&](Slot* slot) {
    const RegionIndex holder = geometry.region_of(slot);
    // If its object is live, this round scans it.
    if ((tags[holder] & Tag::collected) != 0) return true;
    const unsigned target_tag = tags[geometry.region_of(slot->load())];
    if ((target_tag & Tag::collected) == 0) return (target_tag & Tag::optional) == 0;
    if ((tags[holder] & Tag::young) != 0) {
      tasks.push(CopyTask{*slot});
    } else if (cards.mark(geometry.card_of(slot), holder, Card::merged)) {
      ++marked;
    }
    return true;
  });
  return marked;
}

}  // namespace g1
