#include "g1/heap.h"

#include "g1/collector.h"

namespace g1 {

Heap::Heap(const Settings& settings, std::vector<Sink*> sinks)
    : collector_{std::make_unique<Collector>(settings, std::move(sinks))} {}

Heap::~Heap() = default;

void Heap::close() {
  collector_->stop();
  collector_->reporter.drain();
}

void Heap::check_verified() const { collector_->world.rethrow_failure(); }

RootSet& Heap::roots() { return collector_->roots; }

}  // namespace g1
