#include "bench/check/hard_shapes.h"

#include <algorithm>

#include "bench/mark/shapes.h"
#include "concurrent/tracer.h"
#include "regions/region_table.h"

namespace g1 {
namespace {

using Position = ObjectGraph::Index;
using Targets = std::vector<Position>;
constexpr Position nowhere = ObjectGraph::null;

/// The most references that a marker is handed at once.
constexpr Position widest_object = Tracer<Sharing::alone, MarkRule::starts>::max_children;

/// Adds objects in address order. They may refer to ones that come later.
class Sketch {
 public:
  [[nodiscard]] Position next() const { return static_cast<Position>(graph_.objects.size()); }

  /// An instance with nothing but these references: with none, it is one granule.
  Position instance(const Targets& targets) {
    const auto count = static_cast<std::uint16_t>(targets.size());
    auto type = std::ranges::find_if(graph_.types, [&](const Type& known) {
      return known.kind == TypeKind::instance && known.reference_count == count;
    });
    if (type == graph_.types.end()) {
      type =
          graph_.types.insert(type, {.fixed_bytes = static_cast<std::uint32_t>(header_bytes + (count * sizeof(Slot))),
                                     .first_reference_offset = header_bytes,
                                     .reference_count = count});
    }
    return add(type - graph_.types.begin(), 0, targets);
  }
  Position array(const Targets& targets) { return add(0, targets.size(), targets); }
  /// An array of numbers that takes `bytes` in all.
  Position blob(std::size_t bytes) { return add(1, bytes - graph_.types[1].fixed_bytes, {}); }

  ObjectGraph rooted_at(Targets roots) {
    graph_.roots = std::move(roots);
    return std::move(graph_);
  }

 private:
  Position add(std::size_t type, std::size_t length, const Targets& targets) {
    graph_.objects.push_back({static_cast<std::uint32_t>(type), static_cast<std::uint32_t>(length)});
    graph_.slots.insert(graph_.slots.end(), targets.begin(), targets.end());
    return next() - 1;
  }

  ObjectGraph graph_{
      .types = {Type::array(TypeKind::reference_array, sizeof(Slot)), Type::array(TypeKind::primitive_array, 1)},
      .objects = {},
      .slots = {},
      .roots = {}};
};

/// Objects that each hide another, so that marking one without scanning it shows.
Targets add_twigs(Sketch& sketch, Position count) {
  Targets twigs(count);
  for (Position& twig : twigs) twig = sketch.instance({sketch.instance({})});
  return twigs;
}

ObjectGraph no_roots(Position objects, Dice& /*dice*/) {
  Sketch sketch;
  add_twigs(sketch, objects / 2);
  return sketch.rooted_at({});
}

ObjectGraph many_roots(Position objects, Dice& dice) {
  Sketch sketch;
  Targets roots = add_twigs(sketch, objects / 2);
  for (Position again = 0; again < objects / 4; ++again) roots.push_back(roots[dice.below(roots.size())]);
  return sketch.rooted_at(roots);
}

ObjectGraph backward_list(Position objects, Dice& /*dice*/) {
  Sketch sketch;
  Position head = nowhere;
  while (sketch.next() < objects) head = sketch.instance({head});
  return sketch.rooted_at({head});
}

/// Whichever slot a marker follows first, it has one more object to remember at each link.
ObjectGraph comb(Position objects, Dice& /*dice*/) {
  Sketch sketch;
  Position head = nowhere;
  while (sketch.next() < objects) {
    const Targets teeth = add_twigs(sketch, 2);
    head = sketch.instance({teeth[0], head, teeth[1]});
  }
  return sketch.rooted_at({head});
}

/// Instances and arrays on both sides of the length at which the driver takes over, and of its slices' length.
ObjectGraph border_lengths(Position /*objects*/, Dice& /*dice*/) {
  Sketch sketch;
  Targets holders{sketch.array({})};
  for (const Position length : {widest_object - 1, widest_object, widest_object + 1, 2048U, 2049U}) {
    holders.push_back(sketch.instance(add_twigs(sketch, length)));
    holders.push_back(sketch.array(add_twigs(sketch, length)));
  }
  return sketch.rooted_at({sketch.array(holders)});
}

/// Wide objects in a chain, and at its end a humongous array, that name the same few objects again and again.
ObjectGraph repeated_references(Position objects, Dice& dice) {
  Sketch sketch;
  const Targets few = add_twigs(sketch, 3);
  const auto repeats_and = [&](std::size_t length, Position last) {
    Targets targets(length, few[dice.below(few.size())]);
    targets.back() = last;
    return sketch.array(targets);
  };
  Position head = repeats_and((min_region_bytes / 2 / sizeof(Slot)) + 1, add_twigs(sketch, 1).front());
  for (Position link = 0; link < objects / 64; ++link) head = repeats_and(widest_object + dice.below(2), head);
  return sketch.rooted_at({head});
}

/// Rings of objects that also refer to themselves and to their predecessors. Every other ring is garbage, and refers
/// to a live one.
ObjectGraph rings(Position objects, Dice& dice) {
  Sketch sketch;
  Position last_live = nowhere;
  for (bool live = true; sketch.next() < objects; live = !live) {
    const Position first = sketch.next();
    const auto length = static_cast<Position>(1 + dice.below(40));
    for (Position at = 0; at < length; ++at) {
      sketch.instance({first + at, first + ((at + 1) % length), first + ((at + length - 1) % length),
                       at + 1 == length ? last_live : nowhere});
    }
    if (live) last_live = first;
  }
  return sketch.rooted_at({last_live});
}

/// Objects of all kinds and sizes with random references, and garbage between them.
ObjectGraph tangle(Position objects, Dice& dice) {
  Sketch sketch;
  const auto targets = [&](std::size_t count, std::size_t null_but_one_in) {
    Targets some(count, nowhere);
    for (Position& target : some) {
      if (dice.one_in(null_but_one_in)) target = static_cast<Position>(dice.below(objects));
    }
    return some;
  };
  while (sketch.next() < objects) {
    if (dice.one_in(8)) {
      sketch.blob(16 + dice.below(1000));
    } else if (dice.one_in(50)) {
      sketch.array(targets(dice.below(600), 20));
    } else {
      sketch.instance(targets(dice.below(4), 1));
    }
  }
  return sketch.rooted_at(targets(20, 1));
}

/// More than a region of small objects, all live. Each is reached from the one at half its position.
ObjectGraph dense_region(Position objects, Dice& /*dice*/) {
  Sketch sketch;
  const auto count = static_cast<Position>((min_region_bytes / 16) + objects);
  while (sketch.next() < count / 2) sketch.instance({(2 * sketch.next()) + 1, (2 * sketch.next()) + 2});
  while (sketch.next() <= count) sketch.instance({nowhere});
  return sketch.rooted_at({0});
}

/// Nearly empty regions with live objects in their first and last granules, and humongous arrays between them.
ObjectGraph region_borders(Position /*objects*/, Dice& dice) {
  constexpr std::size_t granule = 8;
  Sketch sketch;
  Position head = nowhere;
  for (std::size_t region = 0; region < 4; ++region) {
    const Position dead =
        region == 0 ? nowhere : sketch.blob((min_region_bytes / 2) + 1 + dice.below(min_region_bytes));
    const Position humongous = region == 0 ? nowhere : sketch.blob(min_region_bytes);
    // No object lies in the heap's first granule.
    const Position first = region == 0 ? nowhere : sketch.instance({});
    sketch.instance({dead});  // 2 granules
    sketch.blob(min_region_bytes / 2);
    sketch.blob((min_region_bytes / 2) - (7 * granule));
    head = sketch.instance({head, humongous, first, sketch.next() + 1});  // 3 granules
    sketch.instance({});
  }
  return sketch.rooted_at({head});
}

}  // namespace

std::vector<HardShape> hard_shapes() {
  std::vector<HardShape> shapes;
  for (const HeapShape& shape : heap_shapes()) {
    const auto in_order = [&shape](Position objects, Dice& dice) { return shape.make(objects, dice.roll()); };
    shapes.push_back({std::string{shape.name}, in_order});
    shapes.push_back({"shuffled-" + std::string{shape.name}, [in_order](Position objects, Dice& dice) {
                        const ObjectGraph graph = in_order(objects, dice);
                        return shuffled(graph, dice.roll());
                      }});
  }
  shapes.insert(shapes.end(), {{"no-roots", no_roots},
                               {"many-roots", many_roots},
                               {"backward-list", backward_list},
                               {"comb", comb},
                               {"border-lengths", border_lengths},
                               {"repeated-references", repeated_references},
                               {"rings", rings},
                               {"tangle", tangle},
                               {"dense-region", dense_region},
                               {"region-borders", region_borders}});
  return shapes;
}

}  // namespace g1
