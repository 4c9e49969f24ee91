// The two ways in which the write barrier keeps mutators from hiding an object from marking.
//
// An object hides if a reference to it is stored where marking will not look again, and its other paths are then cut.
// SATB logs the cut (see concurrent/satb.h). Incremental update logs the store, so what dies before marking reaches it
// is not kept. In return, every other way into a place where marking will not look needs a rule:
//
//   The reference gets into       by                                      and is found by
//   an old or humongous object    a store, an atomic store or a copy      the barrier
//   an old object above TAMS      promotion, or an evacuation failure     a scan of what each pause made old
//   a young object or a root      anything, `Initial` values included     Remark, which scans them all again
//
// An object that is allocated old or humongous starts out with nulls, so the first rule covers it. TAMS stays where
// Concurrent Start put it, and so markers are the same under both barriers.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "regions/catalog.h"

namespace g1 {

enum class BarrierKind : std::uint8_t { satb, incremental };

struct BarrierEntry {
  std::string_view name;
  std::string_view summary;
  BarrierKind kind;
};

inline std::span<const BarrierEntry> barrier_catalog() {
  static constexpr std::array catalog{
      BarrierEntry{"satb", "logs the overwritten reference: a short Remark, but what dies during marking floats",
                   BarrierKind::satb},
      BarrierEntry{"incremental", "logs the stored reference: Remark scans the roots and the young regions again",
                   BarrierKind::incremental},
  };
  return catalog;
}

/// Throws BadInput for an unknown name.
inline const BarrierEntry& find_barrier(std::string_view name) {
  return find_named(barrier_catalog(), name, "barrier");
}

}  // namespace g1
