#pragma once

#include <deque>

#include "bench/check/dice.h"
#include "g1/g1.h"

namespace g1 {

/// A mutator that does at random what makes marking hard. Its objects are arrays, so that a place is an index.
class RandomProgram {
 public:
  RandomProgram(Heap& heap, Mutator& mutator, Dice& dice);

  /// Adds objects, and humongous arrays that `act` will drop.
  void grow(std::size_t objects);
  /// A few stores, most of which move the only reference to something.
  void act();

 private:
  using Holder = RefArray<Object>;

  /// A slot of a reachable object. Valid until the next safepoint.
  struct Place {
    Ref<Holder> holder;
    std::size_t index;
  };

  Place some_place();
  Global<Object>& some_hand() { return hands_[dice_.below(hands_.size())]; }
  Ref<Object> exchange(const Place& place, Ref<Object> value);

  void insert(std::size_t length);
  void insert_some();
  void add_leaf();
  void swap_places();
  void swap_with_hand();
  void share();
  void replace_blob(std::size_t index, bool with_another);

  Mutator& m_;
  Dice& dice_;
  Global<Holder> table_;
  Global<Holder> shelf_;                   // for humongous arrays of numbers
  std::deque<Global<Object>> blob_roots_;  // the same, for those that are queued from the start
  std::deque<Global<Object>> hands_;       // roots, whose stores pass no barrier
};

}  // namespace g1
