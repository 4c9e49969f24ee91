#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "concurrent/clock.h"
#include "concurrent/counters.h"
#include "g1/options/settings.h"
#include "g1/telemetry/program_threads.h"
#include "g1/telemetry/stream.h"

namespace g1 {

/// A heap's clock and counters, and its way into the event stream.
class Reporter {
 public:
  /// Adds the logs that `settings` asks for to `sinks`.
  Reporter(const Settings& settings, std::vector<Sink*> sinks);

  [[nodiscard]] double ms(Instant instant = now()) const { return ms_between(start_, instant); }
  [[nodiscard]] Instant origin() const { return start_; }
  [[nodiscard]] std::chrono::system_clock::time_point wall_start() const { return wall_start_; }
  /// Of the whole process. They count nothing unless the settings ask for them.
  [[nodiscard]] const Counters& counters() const { return counters_; }

  [[nodiscard]] bool wants_detail() const { return wants_detail_; }

  /// The CPU time of the process so far, without what the program and the sinks have used. From any thread.
  [[nodiscard]] double gc_cpu_ms();
  /// Marking cycles that have run to their end. Unlike a sink, it is never behind.
  [[nodiscard]] std::size_t completed_cycles() const { return completed_cycles_.load(std::memory_order_relaxed); }

  // On the mutator's own thread.
  void mutator_attached(const void* mutator);
  void mutator_detached(const void* mutator);
  void mutator_led_pause(double cpu_ms) { program_.leave_out(cpu_ms); }

  void publish(Event event);

  /// Runs `action` and then publishes `pauses`, ahead of any event that the action causes on another thread.
  void publish_after(const std::function<void()>& action, std::vector<PauseEvent> pauses);

  /// Waits for the sinks. Throws BadInput if one lost output.
  void drain() { stream_.drain(); }

 private:
  Instant start_ = now();
  std::chrono::system_clock::time_point wall_start_ = std::chrono::system_clock::now();
  Counters counters_;
  bool wants_detail_;
  ProgramThreads program_;
  std::atomic<std::size_t> completed_cycles_{0};
  std::unique_ptr<Sink> log_;
  EventStream stream_;
  std::mutex order_;
};

}  // namespace g1
