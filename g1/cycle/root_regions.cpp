#include "g1/cycle/root_regions.h"

namespace g1 {

void RootRegions::gather(const Snapshot& snapshot) {
  const std::scoped_lock lock{mutex_};
  for (const Region& region : memory_.regions.committed()) {
    if (!region.is(RegionKind::survivor) && !region.is(RegionKind::old)) continue;
    const Extent extent{snapshot.top_at_mark_start(region), region.used().end};
    if (!extent.empty()) unscanned_.push_back(extent);
  }
}

void RootRegions::clear() {
  const std::scoped_lock lock{mutex_};
  unscanned_.clear();
}

std::size_t RootRegions::count() {
  const std::scoped_lock lock{mutex_};
  return unscanned_.size();
}

bool RootRegions::scan_some() {
  constexpr std::size_t step_bytes = 64 * kb;
  std::unique_lock lock{mutex_};
  if (unscanned_.empty()) return false;
  Extent rest = unscanned_.back();
  unscanned_.pop_back();
  lock.unlock();

  ReferenceBuffer found;
  const Extent step{rest.begin, rest.begin + std::min(step_bytes, rest.bytes())};
  for_each_object(memory_.objects, step, [&](Address object, const Shape& shape) {
    for (Slot& slot : shape.slots) satb_.log(found, slot.load());
    rest.begin = object + shape.bytes;
  });
  satb_.flush(found);

  lock.lock();
  if (!rest.empty()) unscanned_.push_back(rest);
  return true;
}

}  // namespace g1
