#pragma once

#include <mutex>
#include <vector>

#include "concurrent/satb.h"

namespace g1 {

/// What the Concurrent Start pause copied: survivors, and promoted objects above TAMS. Marking does not trace them, so
/// their references count as roots, and must be read before the next pause moves the survivors again.
class RootRegions {
 public:
  RootRegions(const HeapMemory& memory, SatbQueue& satb) : memory_{memory}, satb_{satb} {}

  void gather(const Snapshot& snapshot);
  void clear();
  [[nodiscard]] std::size_t count();

  /// Scans a little. Returns false if nothing was left. No work is held between calls, so a pause can finish the scan.
  bool scan_some();

 private:
  const HeapMemory& memory_;
  SatbQueue& satb_;
  std::mutex mutex_;
  std::vector<Extent> unscanned_;
};

}  // namespace g1
