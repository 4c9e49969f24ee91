// The objects of the chaos workload, which check themselves.
#pragma once

#include <cstdint>

#include "g1/g1.h"

namespace g1::chaos {

/// Immutable once it is published, except for the windows of its rack.
struct Item : Object {
  std::uint64_t value;
  std::uint64_t child_seal;
  std::uint64_t seal;    // over the other numbers, so that a broken item is found before its references are followed
  std::uint32_t length;  // of `words` or `rack`, whichever it has
  Field<Item> child;     // has no child of its own, which bounds what an item keeps alive
  Field<Array<std::uint64_t>> words;
  Field<RefArray<Item>> rack;
  static constexpr References references{&Item::child, &Item::words, &Item::rack};
};

struct Holder : Object {
  std::uint64_t id;
  std::uint64_t seal;
  Field<Item> item;
  static constexpr References references{&Holder::item};
};

/// A rack is null outside a few windows, which are spread from its first element to its last.
inline constexpr std::size_t rack_windows = 8;
inline constexpr std::size_t window_length = 32;

constexpr std::size_t window_start(std::size_t rack_length, std::size_t window) {
  return window * (rack_length - window_length) / (rack_windows - 1);
}

struct ItemPlan {
  std::uint64_t value = 0;
  Generation generation = Generation::young;
  std::size_t length = 0;
  bool has_rack = false;
};

// These two are safepoints.
Ref<Item> make_item(Mutator& m, const ItemPlan& plan, Ref<Item> child = nullptr);
Ref<Holder> make_holder(Mutator& m, std::uint64_t id, Generation generation, Ref<Item> item);

// These throw VerifyFailed for an object that is broken or null, and otherwise return it.
Ref<Item> checked(const Mutator& m, Ref<Item> item);
Ref<Holder> checked(Ref<Holder> holder);

/// Throws VerifyFailed unless `holds`.
void expect(bool holds, const char* fault);

}  // namespace g1::chaos
