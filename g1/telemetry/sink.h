#pragma once

#include "g1/telemetry/events.h"

namespace g1 {

/// A consumer of events. It is called in their order, by one thread that no pause waits for.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void consume(const Event& event) = 0;
  /// Called whenever the stream has run dry. Throws BadInput if output was lost.
  virtual void flush() {}
  /// Whether it needs notes on regions and mutators, which are otherwise not taken.
  [[nodiscard]] virtual bool wants_detail() const { return false; }
};

}  // namespace g1
