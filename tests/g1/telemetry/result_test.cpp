#include "g1/telemetry/result.h"

#include <nlohmann/json.hpp>

#include "tests/g1/telemetry/examples.h"
#include "tests/g1/telemetry/scratch.h"

namespace g1 {
namespace {

class Result : public ScratchTest {
 protected:
  static nlohmann::json result_of(Recorder::Keep keep) {
    Recorder recorder(keep);
    recorder.consume(mixed_pause());
    recorder.consume(pause_of(PauseKind::remark, 2));
    recorder.consume(CyclePhaseEnded{9, CyclePhase::mark_from_roots, 1, 14.5});
    OutputFile out("result.json", "the result");
    write_result(out, {{"outcome", "ok"}}, recorder);
    out.close();
    return nlohmann::json::parse(read("result.json"));
  }
};

TEST_F(Result, HasARecordForEachPauseWithItsReasonsAndPrediction) {
  nlohmann::json result = result_of(Recorder::Keep::everything);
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
  EXPECT_EQ(result["pauses"], R"({"count":2, "total_ms":8.409, "p50_ms":2, "p99_ms":6.409, "max_ms":6.409})"_json);
  EXPECT_EQ(result["pauses_by_kind"]["remark"]["total_ms"], 2);
  EXPECT_EQ(result["time_to_safepoint"]["max_ms"], 0.004);
  EXPECT_EQ(result["pause_records"], nlohmann::json::array());
}

}  // namespace
}  // namespace g1
