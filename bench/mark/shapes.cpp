#include "bench/mark/shapes.h"

#include <array>
#include <numeric>

#include "regions/random.h"

namespace g1 {
namespace {

using GraphIndex = ObjectGraph::Index;

/// Unlike the standard distributions, it gives the same numbers with every library.
class IndexGenerator {
 public:
  explicit IndexGenerator(std::uint64_t seed) : state_{seed} {}

  GraphIndex below(std::size_t bound) {
    return static_cast<GraphIndex>(((mix(state_ += splitmix_step) >> 32U) * bound) >> 32U);
  }

  std::vector<GraphIndex> permutation(std::size_t count) {
    std::vector<GraphIndex> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (; count > 1; --count) std::swap(order[count - 1], order[below(count)]);
    return order;
  }

 private:
  std::uint64_t state_;
};

/// Objects with two references each, all null.
ObjectGraph unlinked_pairs(std::size_t count) {
  constexpr Type pair{.fixed_bytes = shape_object_bytes, .first_reference_offset = header_bytes, .reference_count = 2};
  return {.types = {pair},
          .objects = std::vector<ObjectGraph::Node>(count),
          .slots = std::vector<GraphIndex>(2 * count, ObjectGraph::null),
          .roots = {}};
}

/// Links `count` objects from `first` on, each after its subtrees, and returns the root.
GraphIndex link_subtree(ObjectGraph& graph, GraphIndex first, GraphIndex count) {  // NOLINT(misc-no-recursion)
  if (count == 0) return ObjectGraph::null;
  const GraphIndex root = first + count - 1;
  const GraphIndex left = count / 2;
  graph.slots[2 * std::size_t{root}] = link_subtree(graph, first, left);
  graph.slots[(2 * std::size_t{root}) + 1] = link_subtree(graph, first + left, count - 1 - left);
  return root;
}

ObjectGraph tree_shape(GraphIndex objects, std::uint64_t /*seed*/) {
  ObjectGraph graph = unlinked_pairs(objects);
  graph.roots = {link_subtree(graph, 0, objects)};
  return graph;
}

ObjectGraph list_shape(GraphIndex objects, std::uint64_t /*seed*/) {
  ObjectGraph graph = unlinked_pairs(objects);
  for (GraphIndex next = 1; next < objects; ++next) graph.slots[2 * std::size_t{next - 1}] = next;
  graph.roots = {0};
  return graph;
}

ObjectGraph random_shape(GraphIndex objects, std::uint64_t seed) {
  ObjectGraph graph = unlinked_pairs(objects);
  IndexGenerator random{seed};
  // One cycle through all the objects keeps them reachable.
  const std::vector<GraphIndex> cycle = random.permutation(objects);
  for (std::size_t from = cycle.back(); const GraphIndex to : cycle) {
    graph.slots[2 * from] = to;
    graph.slots[(2 * from) + 1] = random.below(objects);
    from = to;
  }
  graph.roots = {0};
  return graph;
}

ObjectGraph array_shape(GraphIndex objects, std::uint64_t /*seed*/) {
  ObjectGraph graph{.types = {Type{.fixed_bytes = shape_object_bytes}, Type::array(TypeKind::reference_array, 4)},
                    .objects = std::vector<ObjectGraph::Node>(objects),
                    .slots = std::vector<GraphIndex>(objects - 1),
                    .roots = {0}};
  graph.objects.front() = {.type = 1, .length = objects - 1};
  std::iota(graph.slots.begin(), graph.slots.end(), 1);
  return graph;
}

}  // namespace

std::span<const HeapShape> heap_shapes() {
  static constexpr std::array catalog{
      HeapShape{"tree", "a balanced binary tree, each node after its subtrees", tree_shape},
      HeapShape{"list", "one singly linked list", list_shape},
      HeapShape{"random", "a graph in which each object refers to two others at random", random_shape},
      HeapShape{"array", "one array of references to objects that have none", array_shape},
  };
  return catalog;
}

ObjectGraph shuffled(const ObjectGraph& graph, std::uint64_t seed) {
  // With the seed as it is, this would be the very cycle of the `random` shape.
  const std::vector<GraphIndex> place = IndexGenerator{mix(~seed)}.permutation(graph.objects.size());
  const auto moved = [&](GraphIndex object) { return object == ObjectGraph::null ? object : place[object]; };

  ObjectGraph result{.types = graph.types,
                     .objects = std::vector<ObjectGraph::Node>(graph.objects.size()),
                     .slots = std::vector<GraphIndex>(graph.slots.size()),
                     .roots = graph.roots};
  for (GraphIndex& root : result.roots) root = moved(root);
  for (std::size_t object = 0; object < place.size(); ++object) result.objects[place[object]] = graph.objects[object];
  const std::vector<std::size_t> first_slots = result.first_slots();
  auto target = graph.slots.begin();
  for (std::size_t object = 0; object < place.size(); ++object) {
    const std::size_t first = first_slots[place[object]];
    const std::size_t count = graph.slot_count(graph.objects[object]);
    for (std::size_t slot = 0; slot < count; ++slot) result.slots[first + slot] = moved(*target++);
  }
  return result;
}

}  // namespace g1
