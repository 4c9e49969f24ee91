// HotSpot's titles, from JDK 9 on, as the keys that g1lab's results use.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "g1/policy/measurements.h"

namespace g1::logs {

/// The keys hold only a-z, 0-9 and _.
struct PauseTitle {
  std::string kind;
  std::string cause;                 // empty if the title has none
  std::optional<PauseKind> g1_kind;  // Serial, Parallel and CMS share some of these
  bool evacuation_failed = false;

  /// It carries its cycle's id, and every other pause of G1 a new one.
  [[nodiscard]] bool is_in_cycle() const { return g1_kind == PauseKind::remark || g1_kind == PauseKind::cleanup; }
  [[nodiscard]] bool has_new_id() const { return g1_kind && !is_in_cycle(); }
};

/// Understands each distinct title once, and owns the results.
class PauseTitles {
 public:
  /// `text` is such as "Young (Mixed) (G1 Evacuation Pause)", with balanced brackets.
  const PauseTitle& operator[](std::string_view text);

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::unordered_map<std::string, PauseTitle, Hash, std::equal_to<>> known_;
};

/// Only for the phases that make up a pause, not for their parts. The keys are static.
std::optional<std::string_view> pause_phase_key(std::string_view title);
std::optional<std::string_view> cycle_phase_key(std::string_view title);

}  // namespace g1::logs
