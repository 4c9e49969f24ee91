#include "g1/evacuation/eager_reclaim.h"

namespace g1 {

std::vector<Region*> doom_humongous_arrays(HeapMemory& memory, std::size_t max_cards) {
  std::vector<Region*> doomed;
  if (memory.regions.count(RegionKind::humongous_start) == 0) return doomed;
  for (Region& region : memory.regions.committed()) {
    if (!region.is(RegionKind::humongous_start) || !memory.remsets.is_complete(region.index)) continue;
    if (memory.remsets.of(region.index)->size() > max_cards) continue;
    if (!holds_only_numbers(memory.objects, Header::load(region.bottom))) continue;
    memory.regions.tags().set(region.index, Tag::tracked | Tag::doomed);
    doomed.push_back(&region);
  }
  return doomed;
}

}  // namespace g1
