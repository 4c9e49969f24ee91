// What the yardstick workloads share. bench/hotspot/Yardstick.java defines them: each port makes the same objects
// and the same reference stores in the same order, and so gives the same checksum.
#pragma once

#include <cstdint>

#include "g1/g1.h"
#include "regions/random.h"
#include "workloads/programs.h"
#include "workloads/threads.h"

namespace g1::yardstick {

using Bytes = Array<std::uint8_t>;

/// The base of a workload's own object. As in Java it is on the heap, so stores to its fields pay the barriers.
struct State : Object {
  std::uint64_t generator;
  std::uint64_t sum;
  /// Temporaries are stored here, so that no compiler can remove their allocation.
  Field<Object> escaped;
};

/// One thread's instance of a workload. A subclass adds `build(size)`, `step(op)` and `audit()`.
template <class Self>
class Program {
 public:
  Program(Worker& thread, std::uint64_t seed) : worker{thread}, m{thread.mutator}, self{m, m.make<Self>()} {
    self->generator = seed;
  }

  [[nodiscard]] std::uint64_t sum() const { return self->sum; }

 protected:
  std::uint64_t next() { return mix(self->generator += splitmix_step); }

  std::uint64_t below(std::uint64_t bound) { return ((next() >> 32U) * bound) >> 32U; }

  void fold(std::uint64_t value) { self->sum = (self->sum * 31) + value; }

  void escape(Ref<Object> temporary) { m.store(self, &State::escaped, temporary); }

  Ref<Bytes> stamped(std::size_t length, std::uint64_t stamp) {
    const Ref<Bytes> bytes = m.make_array<std::uint8_t>(length);
    bytes[0] = static_cast<std::uint8_t>(stamp);
    bytes[length - 1] = static_cast<std::uint8_t>(stamp >> 8U);
    return bytes;
  }

  static std::uint64_t stamp_of(Ref<Bytes> bytes) {
    return bytes->size() + bytes[0] + (3ULL * bytes[bytes->size() - 1]);
  }

  Worker& worker;
  Mutator& m;
  Root<Self> self;
};

template <class Instance>
std::uint64_t run(Heap& heap, const Parameters& parameters, Progress& progress) {
  return sum_over_threads(heap, parameters.threads, progress, [&](Worker& worker) {
    Instance instance{worker, parameters.seed + worker.index};
    instance.build(parameters.size / parameters.threads);
    worker.take_steps(parameters.ops / parameters.threads, [&](std::uint64_t op) { instance.step(op); });
    worker.end_steps(parameters);
    instance.audit();
    return instance.sum();
  });
}

}  // namespace g1::yardstick
