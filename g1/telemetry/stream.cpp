#include "g1/telemetry/stream.h"

#include <chrono>
#include <utility>

#include "g1/telemetry/thread_clock.h"

namespace g1 {
namespace {

// The stream's thread looks for events at this interval, and publish() does not wake it. A wake-up would cost the
// pause a system call, and take a CPU just when the mutators want it back.
constexpr std::chrono::milliseconds delivery_interval{20};

std::vector<Sink*> without_null(std::vector<Sink*> sinks) {
  std::erase(sinks, nullptr);
  return sinks;
}

}  // namespace

EventStream::EventStream(std::vector<Sink*> sinks)
    : sinks_(without_null(std::move(sinks))), has_sinks_(!sinks_.empty()) {
  if (has_sinks_) thread_ = std::thread([this] { run(); });
}

EventStream::~EventStream() {
  if (!has_sinks_) return;
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void EventStream::publish(Event event) {
  if (!has_sinks_) return;
  const std::lock_guard lock(mutex_);
  queue_.push_back(std::move(event));
  ++published_;
}

void EventStream::drain() {
  std::unique_lock lock(mutex_);
  ++drainers_;
  wake_.notify_one();
  progressed_.wait(lock, [this, target = published_] { return delivered_ >= target; });
  --drainers_;
  if (error_) std::rethrow_exception(error_);
}

double EventStream::cpu_ms() { return has_sinks_ ? ThreadClock{thread_.native_handle()}.cpu_ms() : 0; }

void EventStream::run() {
  std::deque<Event> batch;
  std::unique_lock lock(mutex_);
  while (!closing_ || !queue_.empty()) {
    wake_.wait_for(lock, delivery_interval, [this] { return closing_ || (drainers_ > 0 && !queue_.empty()); });
    if (queue_.empty()) continue;
    batch.swap(queue_);
    const std::uint64_t reached = published_;
    lock.unlock();
    deliver(batch);
    batch.clear();
    lock.lock();
    delivered_ = reached;
    progressed_.notify_all();
  }
}

void EventStream::deliver(const std::deque<Event>& batch) {
  for (Sink*& sink : sinks_) {
    try {
      for (const Event& event : batch) sink->consume(event);
      sink->flush();
    } catch (...) {
      sink = nullptr;
      const std::lock_guard lock(mutex_);
      if (!error_) error_ = std::current_exception();
    }
  }
  std::erase(sinks_, nullptr);
}

}  // namespace g1
