// Relaxed atomic loads and stores, for the inner loops.
//
// GCC treats even a relaxed atomic access as if it could change all memory, and reloads every variable after it. So
// with GCC these are volatile accesses, which compile to the same single instruction without that effect. Clang and all
// sanitizer builds use the real thing.
#pragma once

#include <atomic>

namespace g1 {

#if defined(__clang__) || defined(G1LAB_SANITIZED)
inline constexpr bool relaxed_is_volatile = false;
#else
inline constexpr bool relaxed_is_volatile = true;
#endif

template <class T>
[[gnu::always_inline]] inline T atomic_load(T& place, std::memory_order order = std::memory_order_relaxed) {
  if (relaxed_is_volatile && order == std::memory_order_relaxed) return static_cast<volatile T&>(place);
  return std::atomic_ref{place}.load(order);
}

template <class T>
[[gnu::always_inline]] inline void atomic_store(T& place, T value,
                                                std::memory_order order = std::memory_order_relaxed) {
  if (relaxed_is_volatile && order == std::memory_order_relaxed) {
    static_cast<volatile T&>(place) = value;
  } else {
    std::atomic_ref{place}.store(value, order);
  }
}

}  // namespace g1
