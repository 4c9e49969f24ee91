#include "g1/telemetry/result.h"

#include <nlohmann/json.hpp>

#include "tests/g1/telemetry/examples.h"
#include "tests/g1/telemetry/scratch.h"

namespace g1 {
namespace {

class Result : public ScratchTest {
 protected:
  static nlohmann::json result_of(Recorder::Keep keep, const std::vector<Event>& more = {}) {
    Recorder recorder(keep);
    recorder.consume(mixed_pause());
    recorder.consume(pause_of(PauseKind::remark, 2));
    recorder.consume(CyclePhaseEnded{9, CyclePhase::mark_from_roots, 1, 14.5});
    for (const Event& event : more) recorder.consume(event);
    HeapEnded end;
    end.time_ms = 1000;
    recorder.consume(end);
    OutputFile out("result.json", "the result");
    write_result(out, {{"outcome", "ok"}}, recorder);
    out.close();
    return nlohmann::json::parse(read("result.json"));
  }
};

TEST_F(Result, HasARecordForEachPauseWithItsReasonsAndPrediction) {
  nlohmann::json result = result_of(Recorder::Keep::records);
  ASSERT_EQ(result["pause_records"].size(), 2U);
  nlohmann::json& mixed = result["pause_records"][0];
  EXPECT_EQ(mixed["kind"], "mixed");
  EXPECT_EQ(mixed["predicted_ms"], 8) << "young, old, and the optional round that was taken";
  EXPECT_EQ(mixed["policy"]["optional_rounds"][0]["regions"], 5);
  EXPECT_EQ(mixed["length_ms"], 6.409);
  EXPECT_EQ(mixed["phases_ms"]["evacuate"], 4.99);
  EXPECT_EQ(mixed["policy"]["collection_set"]["reason"], "the minimum");
  EXPECT_EQ(mixed["work"]["workers"][1]["copied_bytes"], 300);
  EXPECT_FALSE(result["pause_records"][1].contains("work"));
  EXPECT_EQ(result["cycle_phases"][0]["length_ms"], 14.5);
}

TEST_F(Result, HasItsTotalsEvenWithNoRecordsKept) {
  nlohmann::json result = result_of(Recorder::Keep::summary);
  EXPECT_EQ(result["schema"], result_schema);
  EXPECT_EQ(result["outcome"], "ok");
  EXPECT_EQ(result["pauses"], R"({"count":2, "total_ms":8.409, "p50_ms":2, "p90_ms":6.409, "p99_ms":6.409,
      "p999_ms":6.409, "max_ms":6.409})"_json);
  EXPECT_EQ(result["pauses_by_kind"]["remark"]["total_ms"], 2);
  EXPECT_EQ(result["time_to_safepoint"]["max_ms"], 0.004);
  EXPECT_EQ(result["pause_records"], nlohmann::json::array());
}

TEST_F(Result, HasEachMarkingAndTheirSum) {
  MarkingEnded unmeasured = ended_marking();
  unmeasured.costs.floating_bytes.reset();
  unmeasured.figures = {{"not UTF-8: \xff", 1}};
  nlohmann::json result = result_of(Recorder::Keep::records, {ended_marking(), unmeasured});
  EXPECT_EQ(result["marking_records"][0], R"({
    "gc_id":9, "wall_ms":30, "cpu_ms":20, "longest_yield_ms":0.25, "marked_bytes":8388608, "floating_bytes":1048576,
    "barrier":{"logged":900, "handed_over":70},
    "remark":{"time_ms":1.5, "rescanned_references":600, "rescanned_bytes":4096, "marked_bytes":2097152},
    "mutators":{"in_marking":{"time_ms":500, "allocated_bytes":52428800, "mb_per_second":100},
                "outside_marking":{"time_ms":250, "allocated_bytes":52428800, "mb_per_second":200}},
    "workers":[{"marked_bytes":8388608, "cpu_ms":19, "idle_ms":2, "longest_yield_ms":0.25, "steals":3,
                "peak_queue_bytes":512}],
    "figures":{"restarts":2}})"_json);
  EXPECT_TRUE(result["marking_records"][1]["floating_bytes"].is_null());
  EXPECT_EQ(result["marking"]["count"], 2);
  EXPECT_EQ(result["marking"]["remark"]["rescanned_bytes"], 8192);
  EXPECT_TRUE(result["counters"].is_null());
}

TEST_F(Result, HasTheCountersOfEachPauseAndPhaseAndNamesTheMissingOnes) {
  nlohmann::json result = result_of(Recorder::Keep::records, counted_events());
  EXPECT_EQ(result["counters"], R"({
    "missing":{"cycles":"no such counter", "instructions":"no such counter"},
    "pauses":{"remark":{"page_faults":14}},
    "phases":{"mark":{"process":{"page_faults":90}, "leader":{"page_faults":20}}}})"_json);
  EXPECT_EQ(result["pause_records"].back()["counters"]["page_faults"], 7);
  EXPECT_EQ(result["cycle_phases"].back()["counters"]["leader"]["page_faults"], 20);
}

}  // namespace
}  // namespace g1
