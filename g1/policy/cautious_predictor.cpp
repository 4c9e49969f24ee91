// HotSpot's predictor aims a little above the mean, so the pauses that it sizes to the goal often overrun. This one
// aims at the tail: it multiplies those predictions by a high quantile of their own past errors.
#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

#include "g1/options/settings.h"
#include "g1/policy/catalog.h"
#include "g1/policy/decaying_series.h"
#include "g1/policy/error_margin.h"
#include "g1/policy/predictor.h"

namespace g1 {
namespace {

/// What was learnt from pauses in one stage of the cycle.
struct Stage {
  ErrorMargin margin;
  // A ratio of two means, so that a pause weighs by its cards and none has too few to count.
  DecayingSeries cards{100};
  DecayingSeries cards_ms{100};

  [[nodiscard]] double ms_per_card() const {
    constexpr double overhead_in_cards = 100;  // what looking for cards costs when there are none
    return cards_ms.predict() / (cards.predict() + overhead_in_cards);
  }
};

class CautiousPredictor final : public Predictor {
 public:
  explicit CautiousPredictor(const Settings& settings)
      : mean_(make_hotspot_predictor(settings)), goal_ms_(real(settings.max_gc_pause_millis)) {}

  void observe(const PauseSample& pause, double mutator_ms) override {
    preparing_ = pause.kind == PauseKind::cleanup;
    if (!evacuates(pause.kind)) {
      rebuilding_ = pause.kind == PauseKind::remark;
    } else if (!pause.evacuation.failed) {
      learn(pause);
    }
    mean_->observe(pause, mutator_ms);
  }

  [[nodiscard]] double fixed_ms() const override { return mean_->fixed_ms() * margin(Collecting::young_only); }
  [[nodiscard]] double cards_ms(double cards, Collecting what) const override {
    // The cards of Prepare Mixed point to its survivors, so the first mixed pause has to afford them too.
    if (preparing_) what = Collecting::mixed;
    return mean_cards_ms(cards, what) * margin(what);
  }
  [[nodiscard]] double copy_ms(double bytes, Collecting what) const override {
    return mean_->copy_ms(bytes, what) * margin(what);
  }
  [[nodiscard]] double young_regions_ms(std::size_t regions) const override {
    return mean_->young_regions_ms(regions) * margin(Collecting::young_only);
  }
  [[nodiscard]] double old_regions_ms(std::size_t regions) const override {
    return mean_->old_regions_ms(regions) * margin(Collecting::mixed);
  }
  [[nodiscard]] double pending_cards(Collecting what) const override { return mean_->pending_cards(what); }
  [[nodiscard]] double live_eden_bytes(std::size_t regions) const override { return mean_->live_eden_bytes(regions); }
  [[nodiscard]] double live_survivor_bytes() const override { return mean_->live_survivor_bytes(); }
  [[nodiscard]] double eden_regions_per_ms() const override { return mean_->eden_regions_per_ms(); }

 private:
  /// A card is dearer before scrubbing, when objects are found with the mark bitmap, and in a mixed pause, where more
  /// of its references matter.
  [[nodiscard]] std::size_t stage_of(Collecting what) const {
    if (what == Collecting::mixed) return 2;
    return rebuilding_ ? 1 : 0;
  }

  [[nodiscard]] double margin(Collecting what) const { return stages_[stage_of(what)].margin.factor(); }

  [[nodiscard]] double mean_cards_ms(double cards, Collecting what) const {
    const Stage& own = stages_[stage_of(what)];
    if (own.cards.samples() > 0) return cards * own.ms_per_card();
    const Stage& plain = stages_.front();
    constexpr double unseen_stage_factor = 2;
    return plain.cards.samples() > 0 ? cards * plain.ms_per_card() * unseen_stage_factor : mean_->cards_ms(cards, what);
  }

  void learn(const PauseSample& pause) {
    const EvacuationCosts& work = pause.evacuation;
    const Collecting what = collecting_in(pause.kind);
    const double cards = real(work.pending_cards + work.remset_cards);
    const std::size_t young_bytes = std::accumulate(work.ages.begin(), work.ages.end(), work.promoted_bytes);
    // Cards and the live bytes of old regions are known before a pause. What survives of the young is not.
    const double bytes = mean_->live_eden_bytes(pause.before.eden) + mean_->live_survivor_bytes() +
                         real(excess_over(work.copied_bytes, young_bytes));
    const double predicted_ms = mean_->fixed_ms() + mean_cards_ms(cards, what) + mean_->copy_ms(bytes, what) +
                                mean_->young_regions_ms(pause.before.eden + pause.before.survivor) +
                                mean_->old_regions_ms(work.old_regions);
    Stage& stage = stages_[stage_of(what)];
    // A pause far below the goal may be wrong by a large factor, and say nothing of one that is near it.
    stage.margin.add(1 + ((pause.length_ms - predicted_ms) / std::max(predicted_ms, goal_ms_ / 2)));
    stage.cards.add(cards);
    stage.cards_ms.add(work.cards_ms);
  }

  std::unique_ptr<Predictor> mean_;
  double goal_ms_;
  std::array<Stage, 3> stages_;
  bool rebuilding_ = false;  // from Remark until Cleanup or a Full GC
  bool preparing_ = false;   // from Cleanup until the next pause
};

}  // namespace

std::unique_ptr<Predictor> make_cautious_predictor(const Settings& settings) {
  return std::make_unique<CautiousPredictor>(settings);
}

}  // namespace g1
