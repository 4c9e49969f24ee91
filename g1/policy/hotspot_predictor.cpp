// JDK 25's predictor: a decaying series for each unit cost, seeded by the number of workers.
#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

#include "g1/options/settings.h"
#include "g1/policy/catalog.h"
#include "g1/policy/decaying_series.h"
#include "g1/policy/eden_survival.h"
#include "g1/policy/predictor.h"

namespace g1 {
namespace {

/// Unit costs in milliseconds, for use until they are measured.
struct Seeds {
  double per_byte;
  double per_card;
  double per_young_region;
  double per_old_region;
};

Seeds seeds_for(std::size_t workers) {
  constexpr std::array<Seeds, 5> by_pairs_of_workers{{{60e-6, 15e-3, 0.3, 1.0},
                                                      {30e-6, 10e-3, 0.2, 0.7},
                                                      {15e-6, 8e-3, 0.15, 0.5},
                                                      {10e-6, 5.5e-3, 0.12, 0.42},
                                                      {9e-6, 5e-3, 0.1, 0.3}}};
  return by_pairs_of_workers[std::min(workers / 2, by_pairs_of_workers.size() - 1)];
}

constexpr double seed_fixed_ms = 5;
constexpr std::size_t enough_samples = 3;
constexpr std::size_t enough_cards = 1000;  // with fewer, the time is mostly that of starting the workers

/// A series for each kind of pause. The young-only one stands in for the mixed one at first, and the seed for both.
class SeriesByKind {
 public:
  SeriesByKind(std::size_t confidence_percent, double seed)
      : seed_(seed), young_only_(confidence_percent), mixed_(confidence_percent) {}

  void add(double sample, Collecting what) { (what == Collecting::mixed ? mixed_ : young_only_).add(sample); }

  [[nodiscard]] double predict(Collecting what) const {
    if (what == Collecting::mixed && mixed_.samples() >= enough_samples) return mixed_.predict();
    return young_only_.samples() > 0 ? young_only_.predict() : seed_;
  }

 private:
  double seed_;
  DecayingSeries young_only_;
  DecayingSeries mixed_;
};

/// Here the seed counts as the first sample, and fades only gradually.
DecayingSeries seeded_series(std::size_t confidence_percent, double seed) {
  DecayingSeries series{confidence_percent};
  series.add(seed);
  return series;
}

class HotSpotPredictor final : public Predictor {
 public:
  HotSpotPredictor(std::size_t region_bytes, std::size_t confidence, const Seeds& seeds)
      : fixed_ms_(seeded_series(confidence, seed_fixed_ms)),
        young_region_ms_(seeded_series(confidence, seeds.per_young_region)),
        old_region_ms_(seeded_series(confidence, seeds.per_old_region)),
        card_ms_(confidence, seeds.per_card),
        byte_ms_(confidence, seeds.per_byte),
        pending_cards_(confidence, 0),
        eden_survival_(region_bytes, confidence),
        survivor_share_(seeded_series(confidence, EdenSurvival::seed_share)),
        eden_rate_(confidence) {}

  void observe(const PauseSample& pause, double mutator_ms) override {
    if (pause.kind == PauseKind::full) survivor_bytes_ = 0;
    if (!evacuates(pause.kind)) return;
    const EvacuationCosts& work = pause.evacuation;
    // A pause that ran out of space did other work than copying, and says nothing about the next.
    if (!work.failed) {
      learn_costs(pause);
      eden_survival_.observe(work.survived_from_eden_bytes);
      if (survivor_bytes_ > 0) survivor_share_.add(real(work.survived_from_survivor_bytes) / real(survivor_bytes_));
      if (mutator_ms >= shortest_measurable_ms) eden_rate_.add(real(pause.before.eden) / mutator_ms);
    }
    survivor_bytes_ = std::accumulate(work.ages.begin(), work.ages.end(), std::size_t{0});
  }

  [[nodiscard]] double fixed_ms() const override { return fixed_ms_.predict(); }
  [[nodiscard]] double cards_ms(double cards, Collecting what) const override { return cards * card_ms_.predict(what); }
  [[nodiscard]] double copy_ms(double bytes, Collecting what) const override { return bytes * byte_ms_.predict(what); }
  [[nodiscard]] double young_regions_ms(std::size_t regions) const override {
    return real(regions) * young_region_ms_.predict();
  }
  [[nodiscard]] double old_regions_ms(std::size_t regions) const override {
    return real(regions) * old_region_ms_.predict();
  }
  [[nodiscard]] double pending_cards(Collecting what) const override { return pending_cards_.predict(what); }
  [[nodiscard]] double live_eden_bytes(std::size_t regions) const override {
    return eden_survival_.live_bytes(regions);
  }
  [[nodiscard]] double live_survivor_bytes() const override {
    return real(survivor_bytes_) * std::min(survivor_share_.predict(), 1.0);
  }
  [[nodiscard]] double eden_regions_per_ms() const override {
    return eden_rate_.samples() >= enough_samples ? eden_rate_.predict() : 0;
  }

 private:
  void learn_costs(const PauseSample& pause) {
    const EvacuationCosts& work = pause.evacuation;
    const Collecting what = collecting_in(pause.kind);
    const std::size_t cards = work.pending_cards + work.remset_cards;
    const std::size_t young_regions = pause.before.eden + pause.before.survivor;

    pending_cards_.add(real(work.pending_cards), what);
    if (cards >= enough_cards) card_ms_.add(work.cards_ms / real(cards), what);
    if (work.copied_bytes > 0) byte_ms_.add(work.copy_ms / real(work.copied_bytes), what);
    if (young_regions > 0) young_region_ms_.add(work.young_regions_ms / real(young_regions));
    if (work.old_regions > 0) old_region_ms_.add(work.old_regions_ms / real(work.old_regions));
    const double explained_ms = work.cards_ms + work.copy_ms + work.young_regions_ms + work.old_regions_ms;
    fixed_ms_.add(std::max(pause.length_ms - explained_ms, 0.0));
  }

  DecayingSeries fixed_ms_;
  DecayingSeries young_region_ms_;
  DecayingSeries old_region_ms_;
  SeriesByKind card_ms_;
  SeriesByKind byte_ms_;
  SeriesByKind pending_cards_;
  EdenSurvival eden_survival_;
  DecayingSeries survivor_share_;  // of the bytes in survivor regions, the part that survives again
  DecayingSeries eden_rate_;
  std::size_t survivor_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Predictor> make_hotspot_predictor(const Settings& settings) {
  return std::make_unique<HotSpotPredictor>(settings.g1_heap_region_size, settings.g1_confidence_percent,
                                            seeds_for(settings.parallel_gc_threads));
}

}  // namespace g1
