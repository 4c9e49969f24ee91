#include "g1/compaction/forwarding.h"

#include "regions/check.h"

namespace g1 {

Forwarding::Forwarding(const HeapMemory& memory, PageOptions pages)
    : geometry_{memory.geometry},
      objects_{memory.objects},
      marks_{memory.marks},
      table_memory_{memory.marks.memory().size() / sizeof(std::uint64_t) * sizeof(std::uint32_t), pages},
      table_{table_memory_.as<std::uint32_t>()} {}

std::size_t Forwarding::end_of_object(std::size_t start) const {
  return start + geometry_.granules_in(objects_.shape_of(geometry_.granule_start(start)).bytes);
}

// Bits do not show where adjacent objects meet, so this walks from the start of their run.
std::size_t Forwarding::object_containing(std::size_t granule, const Region& region) const {
  std::size_t start = marks_.start_of_run(granule, geometry_.granule_of(region.bottom));
  for (std::size_t end = end_of_object(start); end <= granule; end = end_of_object(start)) start = end;
  return start;
}

std::size_t Forwarding::first_object_in(std::size_t block_index, const Region& region) const {
  const std::size_t end = (block_index + 1) * block;
  const std::size_t live = marks_.next_set(block_index * block, end);
  const std::size_t start = object_containing(live, region);
  return start == live ? live : marks_.next_set(end_of_object(start), end);
}

std::vector<Address> Forwarding::plan_chain(std::span<Region* const> chain) {
  std::vector<Address> tops;
  std::size_t next = geometry_.granule_of(chain.front()->bottom);
  std::size_t limit = geometry_.granule_of(chain.front()->end);
  for (const Region* source : chain) {
    moves_[source->index] = true;
    const std::size_t end = ceil_div(geometry_.granule_of(source->used().end), block);
    for (std::size_t index = geometry_.granule_of(source->bottom) / block; index < end; ++index) {
      table_[index] = static_cast<std::uint32_t>(next);
      if (next + std::popcount(marks_.word(index)) > limit) {
        // The destination is full. The object that overflows it goes to the next, with all that start in its block.
        std::uint64_t overflowing = marks_.word(index);
        for (; next < limit; ++next) overflowing &= overflowing - 1;
        index = object_containing((index * block) + std::countr_zero(overflowing), *source) / block;
        const std::size_t first = first_object_in(index, *source);
        const std::uint32_t unused = static_cast<std::uint32_t>(limit) - table_[index] - live_before(first);
        tops.push_back(geometry_.granule_start(limit - unused));

        const Region& destination = *chain[tops.size()];
        require(destination.index <= source->index, "objects slide only towards the front of their chain");
        next = geometry_.granule_of(destination.bottom) - live_before(first);
        limit = geometry_.granule_of(destination.end);
        table_[index] = static_cast<std::uint32_t>(next);
      }
      next += std::popcount(marks_.word(index));
    }
  }
  tops.push_back(geometry_.granule_start(next));
  for (const Region* emptied : chain.subspan(tops.size())) tops.push_back(emptied->bottom);
  return tops;
}

void Forwarding::plan_humongous(const Region& from, const Region& to) {
  moves_[from.index] = true;
  table_[geometry_.granule_of(from.bottom) / block] = raw(geometry_.encode(to.bottom));
}

}  // namespace g1
