#pragma once

#include <cstddef>
#include <cstdint>

#include "g1/policy/measurements.h"

namespace g1 {

/// Cards and copying cost differently once old regions are collected too.
enum class Collecting : std::uint8_t { young_only, mixed };

constexpr Collecting collecting_in(PauseKind kind) {
  return kind == PauseKind::mixed ? Collecting::mixed : Collecting::young_only;
}

/// Learns from past pauses what the parts of the next one will cost. No answer is negative, and more work never costs
/// less: sizes are found by binary search.
class Predictor {
 public:
  virtual ~Predictor() = default;

  /// After every pause. `mutator_ms` is how long mutators ran since the last evacuation or Full GC before it.
  virtual void observe(const PauseSample& pause, double mutator_ms) = 0;

  /// What a pause costs with no work at all.
  [[nodiscard]] virtual double fixed_ms() const = 0;
  [[nodiscard]] virtual double cards_ms(double cards, Collecting what) const = 0;
  [[nodiscard]] virtual double copy_ms(double bytes, Collecting what) const = 0;

  /// The bookkeeping for collected regions, apart from their cards and objects.
  [[nodiscard]] virtual double young_regions_ms(std::size_t regions) const = 0;
  [[nodiscard]] virtual double old_regions_ms(std::size_t regions) const = 0;

  /// The cards that will be marked when the next pause begins.
  [[nodiscard]] virtual double pending_cards(Collecting what) const = 0;

  /// The bytes that will survive from an eden of this size, and from the present survivor regions.
  [[nodiscard]] virtual double live_eden_bytes(std::size_t regions) const = 0;
  [[nodiscard]] virtual double live_survivor_bytes() const = 0;

  /// How fast mutators fill eden; zero while that is unknown.
  [[nodiscard]] virtual double eden_regions_per_ms() const = 0;
};

}  // namespace g1
