#pragma once

#include <array>

#include "regions/header.h"

namespace g1 {

/// Copies objects without references in batches, past the cache.
///
/// Such a copy is not read again in the pause, so it can wait. Made at once, it would wait for its source, and the
/// compare-and-swap on the next object would wait for its stores. In a batch, all of those waits overlap.
class BulkCopier {
 public:
  void add(Address copy, Address object, Header header, std::size_t bytes) {
    if (count_ == jobs_.size()) [[unlikely]] {
      flush();
    }
    jobs_[count_++] = {copy, object, header, bytes};
  }

  /// Makes the copies. They are complete, for any thread, when it returns.
  void flush();

 private:
  struct Job {
    Address copy = nullptr;
    Address object = nullptr;
    Header header{TypeId{}};
    std::size_t bytes = 0;
  };

  std::size_t count_ = 0;
  std::array<Job, 64> jobs_;
};

}  // namespace g1
