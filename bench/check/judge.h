#pragma once

#include "bench/check/reachable.h"
#include "bench/check/witness.h"
#include "concurrent/marking.h"

namespace g1 {

/// Compares a marking's results with the suite's own traces, while no step runs. The first fault fails the case.
class Judge {
 public:
  Judge(const HeapMemory& memory, const Snapshot& snapshot, Witness& witness)
      : memory_{memory}, snapshot_{snapshot}, witness_{witness} {}

  /// Those of `among` that the snapshot covers and that have no mark, nearest first.
  [[nodiscard]] ReferenceBuffer unmarked(const Reachable& among) const;

  void nothing_lost(const Reachable& live) const;
  /// Every bit of the bitmap belongs to an object of the snapshot that is `allowed`.
  void nothing_else_marked(const Reachable& allowed) const;
  /// In each region, the workers have counted the bytes of just the marked objects. Only `allowed` ones are marked.
  void bytes_counted(const Marking& marking, const Reachable& allowed) const;
  /// None of the objects that were `left` unmarked when all workers were idle has been marked since.
  void nothing_was_pending(const ReferenceBuffer& left, const Reachable& among) const;

 private:
  [[nodiscard]] bool is_marked(Reference object) const { return memory_.marks.test(raw(object)); }
  [[nodiscard]] std::string describe(Reference object, const Reachable& among) const;

  const HeapMemory& memory_;
  const Snapshot& snapshot_;
  Witness& witness_;
};

/// What the workers have counted so far.
std::size_t counted_bytes(const HeapMemory& memory, const Marking& marking);

}  // namespace g1
