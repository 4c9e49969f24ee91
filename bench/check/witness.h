#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

namespace g1 {

/// What a marker has been put through.
struct CheckTally {
  std::size_t cases = 0;
  std::size_t markings = 0;
  std::size_t aborts = 0;
  std::size_t played_steps = 0;
  std::size_t overflows = 0;
  std::size_t young_pauses = 0;    // during marking
  std::size_t freed_arrays = 0;    // humongous ones of the snapshot, during marking
  std::size_t reused_regions = 0;  // theirs, during the same marking
};

/// What the process that runs the cases leaves for the one that watches it. It lies in memory that both share.
class Witness {
 public:
  /// Tells the watchdog that the case is getting on.
  void beat() { beats_.fetch_add(1, std::memory_order_relaxed); }
  [[nodiscard]] std::uint64_t beats() const { return beats_.load(std::memory_order_relaxed); }

  /// Says what the case has drawn for the next marking.
  void set_up(std::string_view setup);
  [[nodiscard]] std::string_view setup() const { return setup_.data(); }

  /// Ends the process without unwinding, since a broken marker may have broken the heap too.
  [[noreturn]] void fail(std::string_view fault);
  [[nodiscard]] std::string_view fault() const { return fault_.data(); }

  // The case that is running.
  std::size_t case_index = 0;
  std::uint64_t seed = 0;

  CheckTally tally;
  bool finished = false;

 private:
  std::atomic<std::uint64_t> beats_{0};
  std::array<char, 256> setup_{};
  std::array<char, 4096> fault_{};
};

}  // namespace g1
