#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>

#include "g1/options/settings.h"
#include "g1/telemetry/sink.h"

namespace g1 {

/// Counts, for each of the policy's limits, the pauses with a decision that it bounded or changed.
/// Where the record leaves a doubt, the pause counts: 0 must mean that the limit was never reached.
class DecisiveFlags final : public Sink {
 public:
  using Tally = std::map<std::string_view, std::size_t>;

  explicit DecisiveFlags(Settings settings) : settings_{std::move(settings)} {}

  void consume(const Event& event) override;

  /// By HotSpot's names. Empty for a policy whose rules it does not know.
  [[nodiscard]] Tally tally() const;

 private:
  void judge(const PauseEvent& pause);

  const Settings settings_;
  Tally tally_;
  std::optional<std::size_t> planned_eden_;
  bool adaptive_ihop_ = false;
  bool swept_ = false;  // since the last pause
};

}  // namespace g1
