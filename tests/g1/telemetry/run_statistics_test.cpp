#include "g1/telemetry/run_statistics.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "regions/units.h"

namespace g1 {
namespace {

PauseFacts fact_at(double start_ms, double length_ms, std::string_view kind = "normal") {
  return {.kind = kind, .start_ms = start_ms, .length_ms = length_ms};
}

TEST(Utilisation, EqualsASearchOfAllWindows) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Interval> pauses;
    std::vector<int> paused(200);
    for (std::size_t start = random() % 30; start < 150; start += random() % 40) {
      const std::size_t length = random() % 25;  // some overlap, and some straddle an end
      pauses.push_back({static_cast<double>(start), static_cast<double>(start + length)});
      std::fill_n(paused.begin() + start, length, 1);
    }
    const Utilisation utilisation(pauses, {20, 140});
    ASSERT_EQ(utilisation.paused_ms(), std::count(&paused[20], &paused[140], 1));
    for (int window = 1; window <= 120; ++window) {
      std::ptrdiff_t worst = 0;
      for (int at = 20; at + window <= 140; ++at)
        worst = std::max(worst, std::count(&paused[at], &paused[at + window], 1));
      ASSERT_DOUBLE_EQ(utilisation.minimum(window), 1 - (static_cast<double>(worst) / window)) << trial;
    }
  }
}

TEST(RunStatistics, GivesEveryFigureOfTheMeasuredInterval) {
  std::vector facts{fact_at(0, 900), fact_at(1000, 10), fact_at(1490, 20, "mixed"), fact_at(1980, 30),
                    fact_at(3001, 99)};
  for (PauseFacts& pause : facts) {
    pause.phases = {{"evacuate", 1}, {"post_evacuate", 4}, {"evacuate", 2}};
    pause.safepoint_ms = 0.5;
    pause.cpu_ms = 10;
    pause.used_before_bytes = 60 * mb;
    pause.used_after_bytes = 10 * mb;
    pause.promoted_bytes = 3 * mb;
  }
  const auto json = statistics_json(RunStatistics(facts, {.interval = Interval{1000, 3000}}));
  EXPECT_EQ(json["measured"], R"({"start_ms": 1000, "end_ms": 3000})"_json);
  EXPECT_EQ(json["pauses"],
            R"({"count":3,"total_ms":60,"p50_ms":20,"p90_ms":30,"p99_ms":30,"p999_ms":30,"max_ms":30})"_json);
  EXPECT_EQ(json["pauses_by_kind"]["normal"]["total_ms"], 40);
  EXPECT_EQ(json["pauses_by_phase"]["evacuate"]["count"], 3);
  EXPECT_EQ(json["pauses_by_phase"]["evacuate"]["max_ms"], 3);
  EXPECT_EQ(json["time_to_safepoint"]["total_ms"], 1.5);
  EXPECT_EQ(json["pause_percent"], 3);
  EXPECT_EQ(json["pause_cpu_ms"], 30);
  EXPECT_EQ(json["stalled_pauses"], 1);
  EXPECT_EQ(json["allocation_mb_per_s"], 100);
  EXPECT_EQ(json["promotion_mb_per_s"], 6);
  EXPECT_EQ(json["mmu"][6], R"({"window_ms": 100, "utilisation": 0.7})"_json);
  EXPECT_EQ(json["mmu"].back(), R"({"window_ms": 2000, "utilisation": 0.97})"_json);

  facts[2].follows_gap = true;
  facts[2].used_before_bytes = 900 * mb;
  const RunStatistics broken(facts, {.interval = Interval{1000, 3000}, .cpu_error_ms = 20});
  EXPECT_EQ(broken.allocation_mb_per_s, 100);
  EXPECT_EQ(broken.stalled_pauses, 0U);
}

TEST(RunStatistics, LeavesNullWhatTheFactsDoNotSay) {
  const std::vector facts{fact_at(0, 1), fact_at(0, 2)};
  const auto json = statistics_json(RunStatistics(facts, {}));
  EXPECT_EQ(json["pauses"]["total_ms"], 3);
  EXPECT_TRUE(json["mmu"].empty());
  for (const char* key : {"measured", "pause_percent", "pause_cpu_ms", "allocation_mb_per_s", "promotion_mb_per_s",
                          "old_growth_percent", "stalled_pauses"}) {
    EXPECT_TRUE(json.at(key).is_null()) << key;
  }
  EXPECT_EQ(RunStatistics({}, {.interval = Interval{0, 10}}).pause_percent, 0);
  EXPECT_EQ(RunStatistics(facts, {.interval = Interval{50, 10}}).pauses.count, 0U);
}

TEST(RunStatistics, TellsGrowthFromASawtooth) {
  const auto growth = [](std::size_t leak_per_tooth) {
    std::vector<PauseFacts> facts;
    for (std::size_t i = 0; i < 200; ++i) {
      facts.push_back(fact_at(static_cast<double>(i) * 10, 1));
      facts.back().old_after_bytes = 100 + (i % 10 * 40) + (i / 10 * leak_per_tooth);
    }
    return RunStatistics(facts, {.interval = Interval{0, 2000}, .heap_bytes = 1000}).old_growth_percent;
  };
  EXPECT_EQ(growth(0), 0);
  EXPECT_EQ(growth(10), 5);
}

}  // namespace
}  // namespace g1
