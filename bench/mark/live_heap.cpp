#include "bench/mark/live_heap.h"

#include <bit>
#include <unordered_map>

#include "g1/collector.h"

namespace g1 {
namespace {

/// The objects of a stopped heap that its roots reach, numbered in address order.
class ReachableObjects {
 public:
  ReachableObjects(const HeapMemory& memory, const ReferenceBuffer& roots)
      : granules_{memory.geometry.granules_in(memory.regions.committed().size() * memory.geometry.region_bytes())},
        starts_{granules_} {
    ReferenceBuffer stack;
    const auto find = [&](Reference object) {
      if (object != Reference::null && starts_.claim<Sharing::alone>(raw(object))) stack.push_back(object);
    };
    for (const Reference root : roots) find(root);
    while (!stack.empty()) {
      Address object = memory.geometry.decode(stack.back());
      stack.pop_back();
      for (Slot& slot : memory.objects.shape_of(object).slots) find(slot.load());
    }
    for (ObjectGraph::Index count = 0; before_word_.size() < granules_ / word_bits;) {
      before_word_.push_back(count);
      count += std::popcount(starts_.word(before_word_.size() - 1));
    }
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t word = 0; word < before_word_.size(); ++word) for_each_bit(word, starts_.word(word), visit);
  }

  [[nodiscard]] ObjectGraph::Index index_of(Reference object) const {
    if (object == Reference::null) return ObjectGraph::null;
    const std::size_t word = raw(object) / word_bits;
    return before_word_[word] + std::popcount(starts_.word(word) & BitmapView::low_bits(raw(object) % word_bits));
  }

 private:
  static constexpr std::size_t word_bits = BitmapView::word_bits;

  std::size_t granules_;
  Bitmap starts_;
  std::vector<ObjectGraph::Index> before_word_;
};

ObjectGraph graph_of_stopped(const HeapMemory& memory, const ReferenceBuffer& roots) {
  const ReachableObjects reachable{memory, roots};
  ObjectGraph graph;
  std::unordered_map<TypeId, std::uint32_t> type_positions;
  reachable.for_each([&](Reference reference) {
    Address object = memory.geometry.decode(reference);
    const Header header = Header::load(object);
    const Type& type = memory.objects.type_of(header);
    const auto [position, is_new] = type_positions.try_emplace(header.type(), graph.types.size());
    if (is_new) graph.types.push_back(type);
    graph.objects.push_back({position->second, type.kind == TypeKind::instance ? 0 : array_length(object)});
    for (Slot& slot : memory.objects.shape_of(object).slots) graph.slots.push_back(reachable.index_of(slot.load()));
  });
  for (const Reference root : roots) graph.roots.push_back(reachable.index_of(root));
  return graph;
}

}  // namespace

ObjectGraph live_heap_of(const Workload& workload, const Parameters& parameters, const Settings& settings) {
  Heap heap{settings};
  Collector& collector = heap.collector();
  ObjectGraph graph;
  const auto take = [&] {
    graph = graph_of_stopped(collector.memory, collector.roots.references(collector.memory.geometry));
  };
  Progress progress;
  progress.after_steps = [&] {
    // The mutators are waiting, but a concurrent cycle may not be.
    Safepoint::Participant self{collector.safepoint, Safepoint::Role::worker};
    while (!collector.world.try_stopped(self, take)) {
    }
  };
  static_cast<void>(run_workload(heap, workload, parameters, progress));
  collector.world.rethrow_failure();
  return graph;
}

}  // namespace g1
