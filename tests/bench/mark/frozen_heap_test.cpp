#include "bench/mark/frozen_heap.h"

#include <gmock/gmock.h>

#include "bench/mark/reference_trace.h"
#include "bench/mark/shapes.h"
#include "regions/catalog.h"

namespace g1 {
namespace {

ObjectGraph shape_named(std::string_view name, ObjectGraph::Index objects) {
  return find_named(heap_shapes(), name, "shape").make(objects, 1);
}

/// In bytes, from the holder to the target, as a walk of the built heap's regions finds them.
double mean_edge_distance(const ObjectGraph& graph) {
  const FrozenHeap heap{graph};
  const HeapMemory& memory = heap.memory();
  double total = 0;
  double edges = 0;
  for (const Region& region : memory.regions.committed()) {
    for_each_object(memory.objects, region.used(), [&](Address object, Shape shape) {
      for (Slot& slot : shape.slots) {
        if (slot.load() == Reference::null) continue;
        total += static_cast<double>(std::abs(memory.geometry.decode(slot.load()) - object));
        ++edges;
      }
    });
  }
  return total / edges;
}

TEST(FrozenHeap, KeepsTheDistanceOfEdges) {
  constexpr ObjectGraph::Index objects = 100'000;
  // Two random points of a line lie a third of it apart.
  constexpr double at_random = objects * shape_object_bytes / 3.0;
  EXPECT_NEAR(mean_edge_distance(shape_named("list", objects)), shape_object_bytes, 0.01);
  // Each of a tree's 17 levels adds half an object to the mean.
  EXPECT_NEAR(mean_edge_distance(shape_named("tree", objects)), 8.5 * shape_object_bytes, shape_object_bytes);
  EXPECT_NEAR(mean_edge_distance(shape_named("random", objects)), at_random, at_random / 50);
  for (const char* name : {"list", "tree", "random"}) {
    EXPECT_NEAR(mean_edge_distance(shuffled(shape_named(name, objects), 1)), at_random, at_random / 50) << name;
  }
}

TEST(FrozenHeap, HoldsEveryObjectAndReferenceInTheGraphsOrder) {
  const ObjectGraph graph = shuffled(shape_named("array", 300'000), 1);
  for (const std::size_t alignment : {8, 16}) {
    const FrozenHeap heap{graph, {.object_alignment = alignment, .pages = {}}};
    const HeapMemory& memory = heap.memory();
    EXPECT_EQ(memory.regions.count(RegionKind::humongous_start), 1);
    EXPECT_EQ(memory.regions.count(RegionKind::humongous_continuation), 1);
    ObjectGraph::Index index = 0;
    std::vector<ObjectGraph::Index> slots;
    for (const Region& region : memory.regions.committed()) {
      if (region.is(RegionKind::humongous_continuation)) continue;
      for_each_object(memory.objects, region.used(), [&](Address object, Shape shape) {
        ASSERT_EQ(memory.geometry.encode(object), heap.reference_of(index));
        ASSERT_TRUE(heap.snapshot().covers(heap.reference_of(index)));
        ASSERT_EQ(shape.bytes, graph.bytes(graph.objects[index++], alignment));
        for (Slot& slot : shape.slots) slots.push_back(heap.index_of(slot.load()));
      });
    }
    EXPECT_EQ(index, graph.objects.size());
    EXPECT_EQ(slots, graph.slots);
  }
}

TEST(FrozenHeap, GrowsItsRegionsToFitAndRefusesWhatNoHeapHolds) {
  ObjectGraph graph{.types = {Type::array(TypeKind::primitive_array, 8)}, .objects = {}, .slots = {}, .roots = {}};
  graph.objects.assign(3, {.type = 0, .length = gb / 8});
  EXPECT_EQ(FrozenHeap{graph}.memory().geometry.region_bytes(), 2 * mb);
  graph.objects.resize(32, graph.objects.front());
  EXPECT_THROW(FrozenHeap{graph}, BadInput);
}

TEST(HeapShapes, HaveAsManyObjectsAsAskedAndAllAreReachable) {
  for (const HeapShape& shape : heap_shapes()) {
    for (const ObjectGraph::Index objects : {1, 2, 3, 1000}) {
      const ObjectGraph graph = shape.make(objects, 7);
      const ReferenceTrace ordered = reference_trace(graph);
      const ReferenceTrace mixed = reference_trace(shuffled(graph, 7));
      EXPECT_EQ(graph.objects.size(), objects) << shape.name;
      EXPECT_EQ(ordered.objects, objects) << shape.name;
      EXPECT_EQ(ordered.edges, shape.name == "random" ? 2 * objects : objects - 1) << shape.name;
      EXPECT_EQ(mixed.found_after, ordered.found_after) << shape.name;
      EXPECT_EQ(mixed.bytes, ordered.bytes) << shape.name;
    }
  }
}

TEST(ReferenceTrace, LeavesOutGarbage) {
  ObjectGraph graph = shape_named("list", 4);
  graph.roots = {2, ObjectGraph::null, 2};
  const ReferenceTrace trace = reference_trace(graph, 16);
  EXPECT_THAT(trace.reachable, testing::ElementsAre(false, false, true, true));
  EXPECT_EQ(trace.edges, 1);
  EXPECT_EQ(trace.bytes, 64);
}

TEST(TraceUtilisation, IsTheShareOfBusyTicks) {
  EXPECT_DOUBLE_EQ(trace_utilisation(reference_trace(shape_named("list", 100)), 4), 0.25);
  const ReferenceTrace tree = reference_trace(shape_named("tree", 15));
  EXPECT_DOUBLE_EQ(trace_utilisation(tree, 1), 1);
  EXPECT_DOUBLE_EQ(trace_utilisation(tree, 4), 15.0 / (4 * 5));  // 1, 2, 4, 4 and 4 objects
  EXPECT_DOUBLE_EQ(trace_utilisation(tree, 256), 15.0 / (256 * 4));
}

}  // namespace
}  // namespace g1
