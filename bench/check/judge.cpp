#include "bench/check/judge.h"

#include <fmt/core.h>

namespace g1 {

std::string Judge::describe(Reference object, const Reachable& among) const {
  const Shape shape = memory_.objects.shape_of(memory_.geometry.decode(object));
  return fmt::format("{} (region {}, {} bytes, {} slots)\npath: {}", offset_text(memory_.geometry, object),
                     raw(memory_.geometry.region_of(object)), shape.bytes, shape.slots.size(), among.path_to(object));
}

ReferenceBuffer Judge::unmarked(const Reachable& among) const {
  ReferenceBuffer found;
  for (const Reference object : among.objects()) {
    if (snapshot_.covers(object) && !is_marked(object)) found.push_back(object);
  }
  return found;
}

void Judge::nothing_lost(const Reachable& live) const {
  const ReferenceBuffer lost = unmarked(live);
  if (lost.empty()) return;
  witness_.fail(fmt::format("lost work: {} reachable but unmarked\nobject: {}", lost.size(), describe(lost[0], live)));
}

void Judge::nothing_else_marked(const Reachable& allowed) const {
  for (std::size_t word = 0; word < memory_.granules() / Bitmap::word_bits; ++word) {
    for_each_bit(word, memory_.marks.word(word), [&](Reference bit) {
      if (snapshot_.covers(bit) && allowed.contains(bit)) return;
      witness_.fail(fmt::format("wrong mark: {}\nobject: {} (region {})\npath: none",
                                snapshot_.covers(bit) ? "no root has led to it" : "it is not in the snapshot",
                                offset_text(memory_.geometry, bit), raw(memory_.geometry.region_of(bit))));
    });
  }
}

void Judge::bytes_counted(const Marking& marking, const Reachable& allowed) const {
  PerRegion<std::size_t> marked;
  for (const Reference object : allowed.objects()) {
    if (!is_marked(object)) continue;
    marked[memory_.geometry.region_of(object)] += memory_.objects.shape_of(memory_.geometry.decode(object)).bytes;
  }
  for (const Region& region : memory_.regions.committed()) {
    const std::size_t counted = marking.found_in(region.index).live_bytes;
    // What was counted in a region that has been freed since is never used.
    if (snapshot_.limit(region.index) == 0 || counted == marked[region.index]) continue;
    witness_.fail(fmt::format("wrong live bytes: region {} has {} marked, but the workers counted {}",
                              raw(region.index), marked[region.index], counted));
  }
}

void Judge::nothing_was_pending(const ReferenceBuffer& left, const Reachable& among) const {
  for (const Reference object : left) {
    if (!is_marked(object)) continue;
    witness_.fail(fmt::format("stopped early: every worker was idle, but further steps marked more\nobject: {}",
                              describe(object, among)));
  }
}

std::size_t counted_bytes(const HeapMemory& memory, const Marking& marking) {
  std::size_t bytes = 0;
  for (const Region& region : memory.regions.committed()) bytes += marking.found_in(region.index).live_bytes;
  return bytes;
}

}  // namespace g1
