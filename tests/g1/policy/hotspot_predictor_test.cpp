#include "g1/policy/catalog.h"

#include "g1/policy/pause_cost.h"
#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

/// 2 us a card, 1 ns a byte, 0.01 ms a young region and 0.5 ms besides, all times `slowness`.
PauseSample measured_pause(PauseKind kind, double slowness = 1) {
  PauseSample pause = pause_of(kind, 0, 7.6 * slowness);
  pause.before.eden = 10;
  EvacuationCosts& work = pause.evacuation;
  work.pending_cards = 1500;
  work.remset_cards = 500;
  work.cards_ms = 4 * slowness;
  work.copied_bytes = 3'000'000;
  work.copy_ms = 3 * slowness;
  work.young_regions_ms = 0.1 * slowness;
  work.survived_from_eden_bytes.assign(10, 200'000);
  work.survived_from_survivor_bytes = 1'000'000;
  work.ages = {0, 1'500'000, 500'000};
  return pause;
}

TEST(HotSpotPredictor, PredictsTheFirstPauseAsJdk25) {
  const auto predictor = make_hotspot_predictor(flags());
  EXPECT_NEAR(predict_base_ms(*predictor, heap({.committed = 18}), 367, Collecting::young_only), 13.67, 0.005);
  EXPECT_NEAR(predict_eden_ms(*predictor, 1, Collecting::young_only), 12.98, 0.005);
}

TEST(HotSpotPredictor, SeedsFollowTheWorkers) {
  for (const auto& [workers, ms] : {std::pair{"1", 60}, {"3", 30}, {"4", 15}, {"7", 10}, {"8", 9}, {"64", 9}}) {
    const auto predictor = make_hotspot_predictor(flags(std::string{"-XX:ParallelGCThreads="} + workers));
    EXPECT_DOUBLE_EQ(predictor->copy_ms(1e6, Collecting::mixed), ms) << workers;
  }
}

TEST(HotSpotPredictor, ConvergesOnSteadyCosts) {
  const auto predictor = make_hotspot_predictor(flags());
  for (int pause = 0; pause < 100; ++pause) predictor->observe(measured_pause(PauseKind::normal), 20);
  EXPECT_NEAR(predictor->fixed_ms(), 0.5, 1e-4);
  EXPECT_NEAR(predictor->cards_ms(1000, Collecting::young_only), 2, 1e-4);
  EXPECT_NEAR(predictor->copy_ms(1e6, Collecting::young_only), 1, 1e-4);
  EXPECT_NEAR(predictor->young_regions_ms(100), 1, 1e-4);
  EXPECT_NEAR(predictor->pending_cards(Collecting::young_only), 1500, 1e-4);
  EXPECT_NEAR(predictor->live_eden_bytes(10), 2'000'000, 1);
  EXPECT_NEAR(predictor->live_survivor_bytes(), 1'000'000, 1);
  EXPECT_NEAR(predictor->eden_regions_per_ms(), 0.5, 1e-4);

  predictor->observe(pause_of(PauseKind::full), 20);
  EXPECT_EQ(predictor->live_survivor_bytes(), 0);
}

TEST(HotSpotPredictor, MixedCostsCountFromTheirThirdSample) {
  const auto predictor = make_hotspot_predictor(flags("-XX:G1ConfidencePercent=100"));
  predictor->observe(measured_pause(PauseKind::normal), 20);
  for (const double ms : {1, 1, 4}) {
    predictor->observe(measured_pause(PauseKind::mixed, 4), 20);
    EXPECT_DOUBLE_EQ(predictor->copy_ms(1e6, Collecting::mixed), ms);
  }
  EXPECT_DOUBLE_EQ(predictor->copy_ms(1e6, Collecting::young_only), 1);
}

TEST(HotSpotPredictor, LearnsNothingFromAFailedPauseOrFewCards) {
  const auto predictor = make_hotspot_predictor(flags());
  PauseSample pause = measured_pause(PauseKind::normal);
  pause.evacuation.failed = true;
  predictor->observe(pause, 20);
  EXPECT_DOUBLE_EQ(predictor->copy_ms(1e6, Collecting::young_only), 30);

  pause.evacuation.failed = false;
  pause.evacuation.pending_cards = 499;
  predictor->observe(pause, 20);
  EXPECT_DOUBLE_EQ(predictor->cards_ms(1000, Collecting::young_only), 10);
}

}  // namespace
}  // namespace g1::policy_test
