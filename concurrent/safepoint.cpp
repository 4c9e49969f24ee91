#include "concurrent/safepoint.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "concurrent/jitter.h"
#include "regions/address.h"

namespace g1 {
namespace {

constexpr auto mutators = raw(Safepoint::Role::mutator);
constexpr auto workers = raw(Safepoint::Role::worker);

}  // namespace

void Safepoint::Participant::leave_locked() {
  Safepoint& shared = safepoint_;
  --shared.running_[raw(role_)];
  if (role_ == Role::mutator) {
    if (seen_ < shared.handshake_epoch_ && --shared.unacknowledged_ == 0) shared.acknowledged_.notify_one();
    if (shared.stopping_ && shared.running_[mutators] == 0) shared.stop_.mutators_stopped = now();
  }
  if (shared.stopping_ && shared.running_[mutators] + shared.running_[workers] == 0) shared.all_stopped_.notify_one();
}

void Safepoint::Participant::enter_locked(std::unique_lock<std::mutex>& lock) {
  Safepoint& shared = safepoint_;
  if (!shared.stopping_) {
    ++shared.running_[raw(role_)];
    seen_ = shared.epoch_.load(std::memory_order_relaxed);
    return;
  }
  // The leader counts parked threads as running when it resumes them. So each gets to its next poll before the next
  // pause begins, and back-to-back pauses starve nobody.
  ++shared.parked_[raw(role_)];
  const std::uint64_t last_resumed = shared.resumed_epoch_;
  shared.resumed_.wait(lock, [&] { return shared.resumed_epoch_ != last_resumed; });
  seen_ = shared.resumed_epoch_;
}

void Safepoint::Participant::leave() {
  Jitter::point();

  const std::scoped_lock lock{safepoint_.mutex_};
  leave_locked();
}

void Safepoint::Participant::enter() {
  Jitter::point();

  std::unique_lock lock{safepoint_.mutex_};
  enter_locked(lock);
}

void Safepoint::Participant::while_away(const std::function<void()>& wait) {
  leave();
  try {
    wait();
  } catch (...) {
    enter();
    throw;
  }
  enter();
}

void Safepoint::Participant::yield() {
  std::unique_lock lock{safepoint_.mutex_};
  if (safepoint_.stopping_)
    longest_yield_ms_ = std::max(longest_yield_ms_, ms_between(safepoint_.stop_.requested, now()));
  leave_locked();
  enter_locked(lock);
}

std::optional<Safepoint::Stop> Safepoint::Participant::try_stop_world() {
  Jitter::point();

  Safepoint& shared = safepoint_;
  std::unique_lock lock{shared.mutex_};
  leave_locked();
  if (shared.stopping_) {
    enter_locked(lock);
    return std::nullopt;
  }
  const Instant requested = now();
  shared.stopping_ = true;
  shared.stop_ = {requested, requested};
  shared.epoch_.fetch_add(1, std::memory_order_relaxed);

  // Threads usually stop within microseconds, sooner than a sleeping leader would wake.
  const auto stopped = [&] { return shared.running_[mutators] + shared.running_[workers] == 0; };
  while (!stopped() && now() - requested < std::chrono::microseconds{100}) {
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
  shared.all_stopped_.wait(lock, stopped);
  return shared.stop_;
}

void Safepoint::Participant::resume_world() {
  Safepoint& shared = safepoint_;
  {
    const std::scoped_lock lock{shared.mutex_};
    shared.stopping_ = false;
    shared.running_ = std::exchange(shared.parked_, {});
    ++shared.running_[raw(role_)];
    seen_ = shared.resumed_epoch_ = shared.epoch_.load(std::memory_order_relaxed);
  }
  Jitter::point();
  shared.resumed_.notify_all();
}

void Safepoint::handshake(const std::function<void()>& change) {
  std::unique_lock lock{mutex_};
  change();
  handshake_epoch_ = epoch_.fetch_add(1, std::memory_order_relaxed) + 1;
  unacknowledged_ = running_[mutators];
  // This cannot block a pause for good: a mutator acknowledges as it stops, and so does one that leads.
  acknowledged_.wait(lock, [&] { return unacknowledged_ == 0; });
}

std::size_t Safepoint::running_mutators() const {
  const std::scoped_lock lock{mutex_};
  return running_[mutators];
}

}  // namespace g1
