#include "g1/root_set.h"

namespace g1 {

void RootSet::add(ThreadState& thread) {
  const std::scoped_lock lock{mutex_};
  thread.position = threads_.size();
  threads_.push_back(&thread);
  peak_threads_ = std::max(peak_threads_, threads_.size());
}

void RootSet::remove(ThreadState& thread) {
  const std::scoped_lock lock{mutex_};
  threads_.back()->position = thread.position;
  threads_[thread.position] = threads_.back();
  threads_.pop_back();
}

RootSet::GlobalCell RootSet::add_global() {
  const std::scoped_lock lock{mutex_};
  return globals_.emplace(globals_.end(), nullptr);
}

void RootSet::remove_global(GlobalCell cell) {
  const std::scoped_lock lock{mutex_};
  globals_.erase(cell);
}

void RootSet::update_part(std::size_t part, const std::function<Address(Address)>& update) {
  if (part == 0) {
    const std::scoped_lock lock{mutex_};
    for (std::atomic<Address>& cell : globals_) {
      if (Address object = cell.load(std::memory_order_relaxed)) cell.store(update(object), std::memory_order_relaxed);
    }
    return;
  }
  for (std::size_t index = (part - 1) * threads_per_part; index < std::min(part * threads_per_part, threads_.size());
       ++index) {
    for (RootStack::Cell* cell = threads_[index]->roots.top(); cell != nullptr; cell = cell->below) {
      if (cell->object != nullptr) cell->object = update(cell->object);
    }
  }
}

void RootSet::update_all(const std::function<Address(Address)>& update) {
  for (std::size_t part = 0; part < parts(); ++part) update_part(part, update);
}

ReferenceBuffer RootSet::references(const Geometry& geometry) {
  ReferenceBuffer found;
  update_all([&](Address object) {
    found.push_back(geometry.encode(object));
    return object;
  });
  return found;
}

}  // namespace g1
