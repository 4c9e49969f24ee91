#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <vector>

#include "g1/telemetry/events.h"
#include "g1/telemetry/output_file.h"

namespace g1 {

/// The map of regions after each pause. It keeps differences: 300 bytes a pause, and 4 for each region that changed.
class RegionHistory {
 public:
  void add(const PauseEvent& pause);

  /// Writes regions.jsonl. `pauses` are those that were added.
  void write(OutputFile& out, const std::deque<PauseEvent>& pauses) const;

 private:
  struct Cell {
    std::uint16_t index = 0;
    RegionKind kind = RegionKind::unused;
    std::uint8_t live_percent = 0;
  };

  struct Known {
    RegionKind kind = RegionKind::unused;
    std::size_t used_bytes = 0;
    std::size_t dead_bytes = 0;  // by the last marking
    Cell shown;
  };

  struct Difference {
    std::bitset<region_limit> collected;
    std::vector<Cell> cells;
  };

  std::vector<Known> known_;
  std::deque<Difference> differences_;
};

}  // namespace g1
