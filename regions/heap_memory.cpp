#include "regions/heap_memory.h"

namespace g1 {

HeapMemory::HeapMemory(const HeapLayout& layout)
    : regions{layout},
      geometry{regions.geometry()},
      objects{layout.object_alignment},
      cards{geometry, layout.max_bytes, layout.pages},
      block_offsets{geometry, layout.max_bytes, layout.pages},
      marks{geometry.granules_in(layout.max_bytes), layout.pages},
      remsets{regions, layout.remsets},
      poison_free_regions{layout.poison_free_regions} {
  regions.cover(cards.current().memory());
  regions.cover(cards.retired().memory());
  regions.cover(block_offsets.memory());
  regions.cover(marks.memory());
}

Region* HeapMemory::take(RegionKind kind) {
  Region* region = regions.take(kind);
  if (region != nullptr && kind == RegionKind::old) remsets.note_tenured(region->index);
  return region;
}

void HeapMemory::release(Region& region) {
  // As a header this names no type, and as a reference it points far outside a small heap.
  if (poison_free_regions) std::memset(region.bottom, 0xDB, Extent{region.bottom, region.end}.bytes());
  remsets.untrack(region.index);
  cards.current().clean(region.index);
  regions.set_kind(region, RegionKind::unused);
}

std::size_t HeapMemory::release_humongous(Region& start) {
  const std::span run = regions.humongous_run(start);
  for (Region& region : run) release(region);
  return run.size() * geometry.region_bytes();
}

void HeapMemory::fill_old(Extent gap) {
  if (gap.empty()) return;
  fill(gap);
  block_offsets.record(gap.begin, gap.bytes());
}

}  // namespace g1
