// References that the collector knows of. They keep their object alive, and follow it when it moves.
#pragma once

#include "g1/heap.h"
#include "g1/mutator.h"
#include "g1/ref.h"

namespace g1 {

/// A local variable's root. Roots of one thread end in the reverse order of their making, as locals do.
template <class T>
class Root {
 public:
  explicit Root(Mutator& mutator, Ref<T> value = nullptr)
      : stack_{mutator.thread_.roots}, cell_{reinterpret_cast<Address>(value.get()), nullptr} {
    stack_.push(cell_);
  }
  ~Root() {
    check(stack_.top() == &cell_, "Roots end in the reverse order of their making: use a Global otherwise");
    stack_.pop(cell_);
  }
  Root(const Root&) = delete;

  Root& operator=(Ref<T> value) {
    cell_.object = reinterpret_cast<Address>(value.get());
    return *this;
  }
  Root& operator=(const Root& other) {  // NOLINT(*-unhandled-self-assignment)
    cell_.object = other.cell_.object;
    return *this;
  }

  [[nodiscard]] T* get() const { return reinterpret_cast<T*>(cell_.object); }
  T* operator->() const { return get(); }
  decltype(auto) operator[](std::size_t index) const { return (*get())[index]; }
  explicit operator bool() const { return cell_.object != nullptr; }

 private:
  RootStack& stack_;
  mutable RootStack::Cell cell_;  // a pause updates even a const Root
};

/// A root of any lifetime within its heap's, which threads may share. Any thread may make or destroy one, but only a
/// mutator that is not blocked may read or assign it.
template <class T>
class Global {
 public:
  explicit Global(Heap& heap) : roots_{heap.roots()}, cell_{roots_.add_global()} {}
  ~Global() { roots_.remove_global(cell_); }
  Global(const Global&) = delete;
  Global& operator=(const Global&) = delete;

  // No barrier: marking takes all the roots at once, in the pause that starts it, and under incremental
  // update again at Remark.
  Global& operator=(Ref<T> value) {
    cell_->store(reinterpret_cast<Address>(value.get()), std::memory_order_release);
    return *this;
  }

  [[nodiscard]] T* get() const { return reinterpret_cast<T*>(cell_->load(std::memory_order_acquire)); }
  T* operator->() const { return get(); }

 private:
  RootSet& roots_;
  RootSet::GlobalCell cell_;
};

}  // namespace g1
