#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "g1/object.h"
#include "regions/check.h"

namespace g1 {

/// In a checked build, counts the calls of this thread that could have moved objects.
inline thread_local std::uint64_t possible_safepoints = 0;

/// Anything that refers to an object: a Ref, a Root or a Global.
template <class H, class T = Object>
concept HandleTo = requires(const H& handle) {
  { handle.get() } -> std::convertible_to<T*>;
};

/// A raw reference, as cheap as a pointer. The collector does not know of it, so it is valid only until this thread
/// next allocates, polls, copies arrays, collects or blocks. A checked build aborts on any later use.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}  // NOLINT(*-explicit-*)
  explicit Ref(T* object) : object_{object} {}
  template <HandleTo<T> H>
  Ref(const H& handle) : object_{handle.get()} {}  // NOLINT(*-explicit-*)

  [[nodiscard]] T* get() const {
#ifdef G1LAB_CHECKED
    require(object_ == nullptr || made_at_ == possible_safepoints, "a Ref is not held across a safepoint: use a Root");
#endif
    return object_;
  }
  T* operator->() const { return get(); }
  decltype(auto) operator[](std::size_t index) const { return (*get())[index]; }
  explicit operator bool() const { return object_ != nullptr; }

  /// The same object as a U, which the caller knows it to be.
  template <std::derived_from<T> U>
  [[nodiscard]] Ref<U> as() const {
    return Ref<U>{static_cast<U*>(get())};
  }

  template <HandleTo H>
  bool operator==(const H& other) const {
    return static_cast<Object*>(get()) == other.get();
  }
  bool operator==(std::nullptr_t) const { return object_ == nullptr; }

 private:
  T* object_ = nullptr;
#ifdef G1LAB_CHECKED
  std::uint64_t made_at_ = possible_safepoints;
#endif
};

}  // namespace g1
