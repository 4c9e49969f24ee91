#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "g1/telemetry/sink.h"

namespace g1 {

/// Hands events to sinks, in order, on a thread of its own. Its queue has no bound, so a blocked sink costs memory and
/// never time. A sink that throws gets nothing more; the others go on.
class EventStream {
 public:
  /// The sinks must outlive the stream. Null ones are left out.
  explicit EventStream(std::vector<Sink*> sinks);
  /// Delivers what is still queued. Only drain() reports errors.
  ~EventStream();
  EventStream(const EventStream&) = delete;
  EventStream& operator=(const EventStream&) = delete;

  /// From any thread. Never waits for a sink.
  void publish(Event event);

  /// Waits until the events published so far are consumed and flushed, and rethrows the first error of any sink.
  void drain();

  /// What its thread, and so the sinks, have used so far.
  [[nodiscard]] double cpu_ms();

 private:
  void run();
  void deliver(const std::deque<Event>& batch);

  std::vector<Sink*> sinks_;  // the stream's thread alone uses them
  const bool has_sinks_;

  std::mutex mutex_;  // guards what follows, and is never held while a sink runs
  std::condition_variable wake_;
  std::condition_variable progressed_;
  std::deque<Event> queue_;
  std::uint64_t published_ = 0;
  std::uint64_t delivered_ = 0;
  unsigned drainers_ = 0;
  bool closing_ = false;
  std::exception_ptr error_;

  std::thread thread_;
};

}  // namespace g1
