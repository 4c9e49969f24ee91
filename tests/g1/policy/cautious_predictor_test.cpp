#include <functional>
#include <random>

#include "g1/policy/catalog.h"
#include "g1/policy/pause_cost.h"
#include "tests/g1/policy/fixtures.h"

namespace g1::policy_test {
namespace {

/// A tenth of eden survives, and costs 0.1 ms a region times `slowness`.
PauseSample modelled_pause(PauseKind kind, std::size_t eden, double slowness = 1) {
  PauseSample pause = pause_of(kind);
  pause.before.eden = eden;
  EvacuationCosts& work = pause.evacuation;
  work.survived_from_eden_bytes.assign(eden, mb / 10);
  work.promoted_bytes = work.copied_bytes = eden * (mb / 10);
  work.copy_ms = 0.1 * static_cast<double>(eden) * slowness;
  pause.length_ms = 0.5 + work.copy_ms;
  return pause;
}

struct GoalOutcome {
  double missed_share = 0;
  double mean_ms = 0;
};

/// Sizes each of many pauses to a goal of 20 ms.
GoalOutcome aim(PredictorFactory* make, const std::function<double()>& slowness) {
  constexpr int pauses = 2000;
  constexpr double goal_ms = 20;
  const auto predictor = make(flags("-XX:MaxGCPauseMillis=20"));
  GoalOutcome outcome;
  for (int count = 0; count < pauses; ++count) {
    std::size_t eden = 1;
    while (predictor->fixed_ms() + predict_eden_ms(*predictor, eden + 1, Collecting::young_only) <= goal_ms) ++eden;
    const PauseSample pause = modelled_pause(PauseKind::normal, eden, slowness());
    predictor->observe(pause, 10);
    outcome.missed_share += pause.length_ms > goal_ms ? 1.0 / pauses : 0;
    outcome.mean_ms += pause.length_ms / pauses;
  }
  return outcome;
}

TEST(CautiousPredictor, MissesUnderOnePauseInAHundredWhateverTheNoise) {
  for (const double spread : {0.05, 0.15, 0.3}) {
    std::mt19937 random{1};  // NOLINT(*-msc32-c,*-msc51-cpp)
    std::lognormal_distribution noise{0.0, spread};
    const auto slowness = [&] { return noise(random); };
    EXPECT_LT(aim(make_cautious_predictor, slowness).missed_share, 0.01) << spread;
    EXPECT_GT(aim(make_hotspot_predictor, slowness).missed_share, 0.2) << spread;
  }
}

TEST(CautiousPredictor, UsesMostOfTheGoalWhenCostsAreSteady) {
  EXPECT_GT(aim(make_cautious_predictor, [] { return 1; }).mean_ms, 16);
}

TEST(CautiousPredictor, LearnsTheCostOfCardsFromFewAndForEachStageOfTheCycle) {
  const auto predictor = make_cautious_predictor(flags());
  const auto observe = [&](PauseKind kind, double cards_ms) {
    PauseSample pause = modelled_pause(kind, 10);
    pause.evacuation.pending_cards = 900;
    pause.evacuation.cards_ms = cards_ms;
    pause.length_ms += cards_ms;
    for (int count = 0; count < 200; ++count) predictor->observe(pause, 10);
  };
  const auto cost = [&](Collecting what) { return predictor->cards_ms(1000, what); };
  observe(PauseKind::normal, 0.1);
  EXPECT_NEAR(cost(Collecting::young_only), 0.12, 0.005);
  EXPECT_NEAR(cost(Collecting::mixed), 0.44, 0.005) << "twice the cost and the widest margin, until it is seen";

  predictor->observe(pause_of(PauseKind::remark), 10);
  observe(PauseKind::normal, 0.3);
  EXPECT_NEAR(cost(Collecting::young_only), 0.36, 0.005);
  predictor->observe(pause_of(PauseKind::cleanup), 10);
  EXPECT_EQ(cost(Collecting::young_only), cost(Collecting::mixed)) << "in Prepare Mixed";
  observe(PauseKind::mixed, 0.5);
  EXPECT_NEAR(cost(Collecting::young_only), 0.12, 0.005);
  EXPECT_NEAR(cost(Collecting::mixed), 0.6, 0.005);
}

TEST(CautiousPredictor, ErrorsInPausesFarBelowTheGoalHardlyCount) {
  const auto predictor = make_cautious_predictor(flags());
  for (int count = 0; count < 200; ++count) {
    PauseSample pause = modelled_pause(PauseKind::normal, 10);
    if (count % 20 == 0) pause.length_ms *= 4;
    predictor->observe(pause, 10);
  }
  EXPECT_LT(predictor->copy_ms(mb, Collecting::young_only), 1.3);
}

}  // namespace
}  // namespace g1::policy_test
