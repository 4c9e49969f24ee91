#pragma once

#include <cstdint>

#include "g1/g1.h"

namespace g1::yardstick {

struct Tree : Object {
  Field<Tree> left, right;
  std::int32_t depth, tag;
  static constexpr References references{&Tree::left, &Tree::right};
};

/// The tag is unsigned here so that it wraps, as Java's int does.
inline Ref<Tree> grow(Mutator& m, int depth, std::uint32_t tag) {
  const auto join = [&](Ref<Tree> left, Ref<Tree> right) {
    const Ref<Tree> tree = m.make<Tree>(Initial{&Tree::left, left}, Initial{&Tree::right, right});
    tree->depth = depth;
    tree->tag = static_cast<std::int32_t>(tag);
    return tree;
  };
  if (depth == 0) return join(nullptr, nullptr);
  const Root<Tree> left{m, grow(m, depth - 1, 2 * tag)};
  const Ref<Tree> right = grow(m, depth - 1, (2 * tag) + 1);
  return join(left, right);
}

inline std::uint64_t total(const Mutator& m, Ref<Tree> tree) {
  const Ref<Tree> left = m.load(tree, &Tree::left);
  const std::uint64_t below = left ? total(m, left) + (3 * total(m, m.load(tree, &Tree::right))) : 0;
  return static_cast<std::uint64_t>(std::int64_t{tree->tag}) + below;
}

}  // namespace g1::yardstick
