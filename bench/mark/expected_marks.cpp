#include "bench/mark/expected_marks.h"

#include <fmt/core.h>

#include <bit>

#include "regions/errors.h"

namespace g1 {

ExpectedMarks::ExpectedMarks(const FrozenHeap& heap, const ObjectGraph& graph, const ReferenceTrace& trace)
    : heap_{heap}, marks_{heap.memory().granules()}, live_bytes_(heap.memory().regions.max_count()) {
  const Geometry& geometry = heap.memory().geometry;
  for (ObjectGraph::Index object = 0; object < graph.objects.size(); ++object) {
    if (!trace.reachable[object]) continue;
    const Reference reference = heap.reference_of(object);
    marks_.claim<Sharing::alone>(raw(reference));
    live_bytes_[raw(geometry.region_of(reference))] += graph.bytes(graph.objects[object], geometry.alignment());
  }
}

std::size_t ExpectedMarks::verify(const Marking& marking) const {
  const HeapMemory& memory = heap_.memory();
  std::size_t marked = 0;
  for (std::size_t index = 0; index < memory.granules() / BitmapView::word_bits; ++index) {
    const std::uint64_t word = memory.marks.word(index);
    if (const std::uint64_t wrong = word ^ marks_.word(index); wrong != 0) {
      throw VerifyFailed{describe_wrong_bit((index * BitmapView::word_bits) + std::countr_zero(wrong))};
    }
    marked += std::popcount(word);
  }
  for (std::uint32_t region = 0; region < live_bytes_.size(); ++region) {
    const std::size_t counted = marking.found_in(RegionIndex{region}).live_bytes;
    if (counted != live_bytes_[region]) {
      throw VerifyFailed{
          fmt::format("region {} has {} live bytes, but {} were counted", region, live_bytes_[region], counted)};
    }
  }
  return marked;
}

std::string ExpectedMarks::describe_wrong_bit(std::size_t bit) const {
  const Geometry& geometry = heap_.memory().geometry;
  const auto reference = static_cast<Reference>(bit);
  const std::string place =
      fmt::format("offset {:#x} (region {})", bit * geometry.alignment(), raw(geometry.region_of(reference)));
  const ObjectGraph::Index object = heap_.index_of(reference);
  if (object == ObjectGraph::null) return place + " is marked, but no object starts there";
  return fmt::format("object {} at {} is {}", object, place,
                     marks_.test(bit) ? "reachable, but not marked" : "marked, but not reachable");
}

}  // namespace g1
