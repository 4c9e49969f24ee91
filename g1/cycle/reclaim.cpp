#include "g1/cycle/reclaim.h"

namespace g1 {

std::vector<MarkedRegion> reclaim_empty_regions(HeapMemory& memory, const ConcurrentCycle& cycle, Region*& filling) {
  std::vector<MarkedRegion> in_use;
  for (Region& region : memory.regions.committed()) {
    if (region.is(RegionKind::humongous_start) && cycle.liveness_of(region).live_bytes == 0) {
      memory.release_humongous(region);
    }
    if (!region.is(RegionKind::old)) continue;
    const MarkedRegion marked = cycle.liveness_of(region);
    if (marked.live_bytes == 0) {
      memory.release(region);
      if (filling == &region) filling = nullptr;
    } else if (filling != &region) {
      in_use.push_back(marked);
    }
  }
  return in_use;
}

void track_humongous_arrays(HeapMemory& memory) {
  for (const Region& region : memory.regions.committed()) {
    if (!region.is(RegionKind::humongous_start) || memory.remsets.of(region.index) != nullptr) continue;
    if (!holds_only_numbers(memory.objects, Header::load(region.bottom))) continue;
    memory.remsets.track({{region.index}}, /*complete=*/false);
  }
}

}  // namespace g1
