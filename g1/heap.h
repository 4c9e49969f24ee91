#pragma once

#include <memory>
#include <vector>

#include "g1/options/settings.h"

namespace g1 {

class Collector;
class RootSet;
class Sink;

/// A garbage-collected heap and its workers. It outlives its Mutators and Globals.
class Heap {
 public:
  /// Events go to the logs that `settings` asks for, and to `sinks`, which outlive the heap. Throws BadInput.
  explicit Heap(const Settings& settings, std::vector<Sink*> sinks = {});
  ~Heap();
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  /// Stops concurrent work and delivers the last events, once no Mutator is left. Unlike the destructor, it throws
  /// BadInput if a log could not be written.
  void close();

  /// Throws VerifyFailed if the verifier has found a fault, which it may do after the last Mutator has gone.
  void check_verified() const;

  /// The collector's insides, for tests and tools.
  [[nodiscard]] Collector& collector() { return *collector_; }
  [[nodiscard]] RootSet& roots();

 private:
  std::unique_ptr<Collector> collector_;
};

}  // namespace g1
