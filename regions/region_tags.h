#pragma once

#include <atomic>
#include <cstdint>

#include "regions/address.h"

namespace g1 {

/// What barriers and the evacuator need to know about a region, in one byte.
class Tag {
 public:
  /// Eden or survivor, and not being collected at this moment.
  static constexpr std::uint8_t young = 1;
  /// An old or humongous region that has a remembered set.
  static constexpr std::uint8_t tracked = 2;
  /// In the collection set of this pause. It excludes the others.
  static constexpr std::uint8_t collected = 4;
  /// A humongous object that this pause will free unless it meets a reference to it.
  static constexpr std::uint8_t doomed = 8;
  /// A tracked region that a later round of this pause may collect.
  static constexpr std::uint8_t optional = 16;

  /// References into these regions need a card.
  static constexpr std::uint8_t remembered = young | tracked;
};

/// A Tag for each region. The table is 2 KB, so asking it never touches the object and rarely misses the cache.
class RegionTags {
 public:
  [[nodiscard]] std::uint8_t operator[](RegionIndex region) const { return raw(atomic_load(tags_[region])); }
  void set(RegionIndex region, std::uint8_t tag) { atomic_store(tags_[region], Byte{tag}); }

 private:
  enum class Byte : std::uint8_t {};  // unlike a char, it aliases nothing
  mutable PerRegion<Byte> tags_;
};

}  // namespace g1
