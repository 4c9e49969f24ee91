#include "g1/evacuation/copy_space.h"

namespace g1 {

RegionCopySpace::RegionCopySpace(HeapMemory& memory, std::size_t max_survivor_regions, Region* old_region,
                                 RegionJournal* journal)
    : memory_{memory}, journal_{journal} {
  areas_[raw(Destination::survivor)].regions_left = max_survivor_regions;
  areas_[raw(Destination::old)].regions_left = region_limit;
  areas_[raw(Destination::old)].region = old_region;
  if (journal_ != nullptr && old_region != nullptr) journal_->changing({old_region, 1});
}

Extent RegionCopySpace::allocate(Destination destination, std::size_t minimum, std::size_t desired) {
  Area& area = areas_[raw(destination)];
  while (true) {
    Region* region = area.region.load(std::memory_order_acquire);
    const Extent extent = region != nullptr ? region->allocate(minimum, desired) : Extent{};
    if (!extent.empty() || area.full.load(std::memory_order_relaxed)) return extent;

    const std::scoped_lock lock{mutex_};
    if (area.region.load(std::memory_order_relaxed) != region) continue;
    const RegionKind kind = destination == Destination::old ? RegionKind::old : RegionKind::survivor;
    if (Region* fresh = area.regions_left > 0 ? memory_.take(kind) : nullptr) {
      --area.regions_left;
      if (journal_ != nullptr) journal_->changing({fresh, 1});
      area.region.store(fresh, std::memory_order_release);
    } else {
      area.full.store(true, std::memory_order_relaxed);
    }
  }
}

bool RegionCopySpace::give_back(Extent rest) {
  return memory_.regions[memory_.geometry.region_of(rest.begin)].top.compare_exchange_strong(rest.end, rest.begin);
}

}  // namespace g1
