#include "bench/mark/frozen_heap.h"

#include <fmt/core.h>

#include <algorithm>

#include "regions/errors.h"

namespace g1 {
namespace {

/// Gives each object its place, and returns the size of the heap. Places mean nothing if references cannot reach them.
std::size_t lay_out(const ObjectGraph& graph, const HeapLayout& layout, std::vector<Reference>& references) {
  const Geometry geometry{nullptr, layout.object_alignment, layout.region_bytes};
  references.clear();
  std::size_t top = layout.object_alignment;
  for (const ObjectGraph::Node object : graph.objects) {
    const std::size_t bytes = graph.bytes(object, layout.object_alignment);
    const std::size_t next_region = align_up(top, layout.region_bytes);
    const bool humongous = geometry.is_humongous(bytes);
    if (humongous || top + bytes > next_region) top = next_region;
    references.push_back(static_cast<Reference>(geometry.granules_in(top)));
    top += humongous ? align_up(bytes, layout.region_bytes) : bytes;
  }
  return align_up(std::max(top, layout.max_bytes), layout.region_bytes);
}

}  // namespace

FrozenHeap::Plan FrozenHeap::plan(const ObjectGraph& graph, HeapLayout least) {
  const std::size_t reach = Geometry::base_alignment(least.object_alignment);
  std::vector<Reference> references;
  references.reserve(graph.objects.size());
  least.region_bytes = std::max(least.region_bytes, min_region_bytes);
  for (; least.region_bytes <= max_region_bytes; least.region_bytes *= 2) {
    const std::size_t bytes = lay_out(graph, least, references);
    if (bytes > std::min(reach, region_limit * least.region_bytes)) continue;
    least.max_bytes = bytes;
    return {least, std::move(references)};
  }
  throw BadInput{fmt::format("the objects do not fit in {} GB, the largest heap with -XX:ObjectAlignmentInBytes={}",
                             reach / gb, least.object_alignment)};
}

FrozenHeap::FrozenHeap(const ObjectGraph& graph, const HeapLayout& least) : FrozenHeap{graph, plan(graph, least)} {}

FrozenHeap::FrozenHeap(const ObjectGraph& graph, Plan plan)
    : memory_{plan.layout}, snapshot_{memory_.geometry}, references_{std::move(plan.references)} {
  memory_.regions.grow(memory_.regions.max_count());
  std::vector<TypeId> type_ids;
  type_ids.reserve(graph.types.size());
  for (const Type& type : graph.types) type_ids.push_back(TypeTable::instance().add(type));

  auto target = graph.slots.begin();
  for (std::size_t index = 0; const ObjectGraph::Node node : graph.objects) {
    Address object = memory_.geometry.decode(references_[index++]);
    const Header header = Header{type_ids[node.type]}.tenured();
    header.initialise(object);
    if (graph.types[node.type].kind != TypeKind::instance) set_array_length(object, node.length);
    const Shape shape = memory_.objects.shape_of(object, header);
    for (Slot& slot : shape.slots) slot.initialise(reference_of(*target++));
    occupy(object, shape.bytes);
  }

  for (const Region& region : memory_.regions.committed()) {
    if (region.is_tenured()) snapshot_.include(region);
  }
  for (const ObjectGraph::Index root : graph.roots) {
    if (root != ObjectGraph::null) roots_.push_back(references_[root]);
  }
}

void FrozenHeap::occupy(Address object, std::size_t bytes) {
  RegionTable& regions = memory_.regions;
  Region& region = regions[memory_.geometry.region_of(object)];
  if (memory_.geometry.is_humongous(bytes)) {
    const std::size_t count = ceil_div(bytes, memory_.geometry.region_bytes());
    regions.make_humongous(regions.all().subspan(raw(region.index), count), bytes);
    return;
  }
  if (object == region.bottom) regions.set_kind(region, RegionKind::old);
  region.top.store(object + bytes, std::memory_order_relaxed);
  memory_.block_offsets.record(object, bytes);
}

ObjectGraph::Index FrozenHeap::index_of(Reference reference) const {
  const auto found = std::ranges::lower_bound(references_, reference);
  if (found == references_.end() || *found != reference) return ObjectGraph::null;
  return static_cast<ObjectGraph::Index>(found - references_.begin());
}

void FrozenHeap::clear_marks() { memory_.marks.clear_words(0, memory_.granules()); }

}  // namespace g1
