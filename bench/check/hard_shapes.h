#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/check/dice.h"
#include "bench/mark/object_graph.h"

namespace g1 {

struct HardShape {
  std::string name;
  /// `objects` is a rough size, of some thousands at least.
  std::function<ObjectGraph(ObjectGraph::Index objects, Dice& dice)> make;
};

/// The shapes of `g1lab mark`, in order and shuffled, and those that aim at a marker's limits.
std::vector<HardShape> hard_shapes();

}  // namespace g1
