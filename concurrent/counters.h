// The kernel's perf events. Hardware events and page faults are counted in user mode only, which needs no privilege.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace g1 {

/// By the event's name, such as "cache_misses". An event that could not be counted has no entry.
using Counts = std::map<std::string_view, double>;

void add_counts(Counts& total, const Counts& more);

/// Why each event that cannot be counted cannot.
using MissingCounters = std::map<std::string_view, std::string>;

/// Counts from its making. Any thread may read it.
class Counters {
 public:
  enum class Scope : std::uint8_t {
    none,     // opens nothing, so that reading costs nothing
    thread,   // the one that makes it
    process,  // all threads, and those that they start later
  };

  explicit Counters(Scope scope);
  ~Counters();
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;

  [[nodiscard]] const MissingCounters& missing() const { return missing_; }

 private:
  friend class CounterWatch;

  struct Source {
    std::string_view name;
    int descriptor;
  };

  std::vector<Source> sources_;  // for each event and thread
  MissingCounters missing_;
};

/// A stopwatch for counters.
class CounterWatch {
 public:
  explicit CounterWatch(const Counters& counters) : counters_{counters}, last_{read()} {}

  /// Since it was made or last asked. If events had to take turns on the hardware, each is scaled to the whole time.
  Counts lap();

 private:
  /// As the kernel lays it out.
  struct Reading {
    std::uint64_t count = 0;
    std::uint64_t enabled_ns = 0;
    std::uint64_t running_ns = 0;
  };

  [[nodiscard]] std::vector<Reading> read() const;

  const Counters& counters_;
  std::vector<Reading> last_;
};

}  // namespace g1
