// `g1lab run --out`, as a user sees it.
#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <thread>

#include "tests/bench/command_line.h"

namespace g1 {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class RunFolder : public CommandLine {
 protected:
  static constexpr const char* mixed_run =
      "run cache --size 20000 --cycles 3 -Xms32m -Xmx32m -Xmn2m -XX:G1HeapWastePercent=0 -XX:ParallelGCThreads=2 "
      "-XX:InitiatingHeapOccupancyPercent=20 -XX:-G1UseAdaptiveIHOP --out dir";

  static std::vector<std::string> parts_of(const std::string& text, char separator = '\n') {
    std::istringstream stream(text);
    std::vector<std::string> parts;
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
  }

  static std::vector<json> region_maps() {
    std::vector<json> maps;
    for (const std::string& line : parts_of(read("dir/regions.jsonl"))) maps.push_back(json::parse(line));
    return maps;
  }

  static json whole_result() {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator("dir")) names.insert(entry.path().filename());
    EXPECT_THAT(names, testing::ElementsAre("gc.log", "pauses.csv", "regions.jsonl", "result.json", "trace.json"));
    json result = json::parse(read("dir/result.json"));
    EXPECT_EQ(parts_of(read("dir/pauses.csv")).size(), result["pause_records"].size() + 1);
    EXPECT_EQ(region_maps().size(), result["pause_records"].size());
    EXPECT_TRUE(json::accept(read("dir/trace.json")));
    EXPECT_THAT(read("dir/gc.log"), HasSubstr("[gc,exit"));
    return result;
  }

  /// The maps are built from differences, and the records from walks over the heap.
  static void expect_maps_match_records() {
    const json result = whole_result();
    const double region_bytes = result["heap"]["region_bytes"];
    for (std::size_t position = 0; const json& map : region_maps()) {
      const json& pause = result["pause_records"][position++];
      const json& after = pause["after"];
      const std::string states = map["states"];
      const auto count = [&](char letter) { return std::ranges::count(states, letter); };
      ASSERT_EQ(states.size(), result["heap"]["max_regions"]);
      ASSERT_EQ(json({count('E'), count('S'), count('O'), count('H') + count('h')}),
                json({after["eden"], after["survivor"], after["old"], after["humongous"]}))
          << pause;
      double live_bytes = 0;
      for (std::size_t index = 0; index < states.size(); ++index) {
        const int percent = map["live"][index];
        ASSERT_LE(percent, states[index] == '.' ? 0 : 100);
        live_bytes += percent * region_bytes / 100;
      }
      if (pause["kind"] == "full" || result["marking"]["count"] == 0) {
        const double slack =
            region_bytes * (after["humongous"].get<double>() + (after["committed"].get<double>() / 100));
        ASSERT_NEAR(live_bytes, after["used_bytes"].get<double>(), slack) << pause;
      }
      if (!pause.contains("work")) continue;
      const json& before = pause["before"];
      ASSERT_EQ(map["collected"].size(), before["eden"].get<std::size_t>() + before["survivor"].get<std::size_t>() +
                                             pause["work"]["old_regions"].get<std::size_t>());
    }
  }
};

TEST_F(RunFolder, MapsTheRegionsOfEveryKindOfPause) {
  for (const char* arguments : {"chaos --ops 60000 --stress -Xmx32m", "blobs --size 8 --ops 300 -Xmx64m --gcs 1",
                                "ring --size 8000 --ops 20000 -Xmx128m -Xmn2m -Xms128m"}) {
    ASSERT_EQ(run(std::string("run --out dir ") + arguments).status, 0) << arguments;
    expect_maps_match_records();
    std::filesystem::remove_all("dir");
  }
}

TEST_F(RunFolder, ShowsCandidatesWithTheirLivenessUntilTheyAreCollected) {
  ASSERT_EQ(run(mixed_run).status, 0);
  expect_maps_match_records();
  const json records = whole_result()["pause_records"];
  const std::vector<json> maps = region_maps();
  std::size_t mixed = 0;
  for (std::size_t position = 1; position < maps.size(); ++position) {
    const json& map = maps[position];
    for (const std::size_t index : map["candidates"]) {
      EXPECT_EQ(map["states"].get<std::string>()[index], 'O');
      EXPECT_LE(map["live"][index], 85);
    }
    if (map["kind"] != "mixed") continue;
    ++mixed;
    const json& pause = records[position];
    const std::size_t waiting = pause["policy"]["collection_set"]["available_regions"];
    EXPECT_EQ(maps[position - 1]["candidates"].size(), waiting);
    EXPECT_EQ(map["candidates"].size(), waiting - pause["work"]["old_regions"].get<std::size_t>());
  }
  EXPECT_GT(mixed, 0U);
}

TEST_F(RunFolder, HasARowForEachPauseThatAgreesWithItsRecord) {
  ASSERT_EQ(run(mixed_run).status, 0);
  const json records = whole_result()["pause_records"];
  const std::vector<std::string> rows = parts_of(read("dir/pauses.csv"));
  const std::vector<std::string> heading = parts_of(rows.front(), ',');
  for (std::size_t position = 1; const json& pause : records) {
    const std::vector<std::string> cells = parts_of(rows[position++], ',');
    ASSERT_EQ(cells.size(), heading.size());
    std::map<std::string, std::string> row;
    for (std::size_t column = 0; column < cells.size(); ++column) row[heading[column]] = cells[column];
    EXPECT_EQ(row["kind"], pause["kind"].get<std::string>());
    EXPECT_NEAR(std::stod(row["length_ms"]), pause["length_ms"].get<double>(), 2e-6);
    EXPECT_EQ(row["old_after"], pause["after"]["old"].dump());
    EXPECT_EQ(row["evacuate_ms"].empty(), !pause.contains("work"));
    EXPECT_EQ(row["scanned_cards"], pause.value("/work/scanned_cards"_json_pointer, json(0)).dump());
  }
}

TEST_F(RunFolder, TracesEachWorkerAndMutatorInSlicesThatNest) {
  ASSERT_EQ(run(std::string(mixed_run) + " --threads 2 --verify").status, 0);
  const json trace = json::parse(read("dir/trace.json"));
  std::map<int, std::string> names;
  std::map<std::string, std::vector<std::pair<std::int64_t, std::int64_t>>> slices;  // by start, the longer first
  std::size_t counters = 0;
  for (const json& event : trace["traceEvents"]) {
    if (event["name"] == "thread_name") names[event["tid"]] = event["args"]["name"];
    counters += event["ph"] == "C" ? 1 : 0;
    if (event["ph"] != "X") continue;
    const auto ns = [&](const char* key) { return std::llround(1000 * event[key].get<double>()); };
    slices[names.at(event["tid"])].emplace_back(ns("ts"), -ns("ts") - ns("dur"));
  }
  EXPECT_GT(counters, 0U);
  for (const char* name :
       {"Pauses", "Concurrent cycle", "Pause worker 0", "Marking worker 0", "Mutator 0", "Mutator 1"}) {
    EXPECT_FALSE(slices[name].empty()) << name;
  }
  // Workers' slices come from their own clocks, and must fall within the pauses.
  for (const auto& work : slices["Pause worker 0"]) {
    const auto encloses = [&](const auto& pause) { return pause.first <= work.first && pause.second <= work.second; };
    EXPECT_TRUE(std::ranges::any_of(slices["Pauses"], encloses)) << work.first;
  }
  for (auto& [name, track] : slices) {
    std::ranges::sort(track);
    std::vector<std::int64_t> open_until;
    for (const auto& [start, negated_end] : track) {
      while (!open_until.empty() && open_until.back() <= start) open_until.pop_back();
      ASSERT_LE(start, -negated_end) << name;
      ASSERT_TRUE(open_until.empty() || -negated_end <= open_until.back()) << name << " at " << start;
      open_until.push_back(-negated_end);
    }
  }
}

TEST_F(RunFolder, KeepsTheProvenanceButNeverTheEnvironment) {
  const auto with_secret = [] { ::setenv("G1LAB_TEST_SECRET", "swordfish", 1); };  // NOLINT(concurrency-mt-unsafe)
  ASSERT_EQ(finish(start("run prices --ops 10 --seed 7 -Xmx16m --out dir", with_secret)).status, 0);
  json provenance = whole_result()["provenance"];
  EXPECT_EQ(provenance["seed"], 7);
  EXPECT_EQ(provenance["version"], G1LAB_VERSION);
  EXPECT_TRUE(provenance["flags"].contains("MaxHeapSize"));
  EXPECT_GE(provenance["topology"]["cores"], 1);
  EXPECT_EQ(provenance["load_average"]["end"].size(), 3U);
  EXPECT_THAT(provenance["date"].get<std::string>(), testing::MatchesRegex("20..-..-..T..:..:..Z"));
  EXPECT_THAT(read("dir/result.json"), testing::Not(HasSubstr("swordfish")));
}

TEST_F(RunFolder, RefusesAFolderThatHoldsAnything) {
  ASSERT_EQ(run("run prices --ops 10 --out dir").status, 0);
  const std::string first = read("dir/result.json");
  const Exit again = run("run prices --ops 20 --out dir");
  EXPECT_EQ(again.status, 2);
  EXPECT_THAT(again.err, HasSubstr("an earlier run"));
  EXPECT_EQ(whole_result(), json::parse(first));
  EXPECT_THAT(run("run prices --ops 10 --out .").err, HasSubstr("other files"));
  EXPECT_EQ(run("run prices --ops 10 --out dir/gc.log").status, 2);
  whole_result();
}

TEST_F(RunFolder, LeavesNoFolderIfTheRunIsRefused) {
  for (const char* clash : {"--json dir/result.json", "-Xlog:gc:dir/gc.log", "-Xlog:gc:nowhere/gc.log"}) {
    EXPECT_EQ(run(std::string("run prices --ops 10 --out dir ") + clash).status, 2) << clash;
    EXPECT_FALSE(std::filesystem::exists("dir")) << clash;
  }
}

TEST_F(RunFolder, TakesTheFoldersNameLiterally) {
  ASSERT_EQ(run("run prices --ops 10 --out a/%p:\"b -Xlog:disable").status, 0);
  EXPECT_THAT(read("a/%p:\"b/gc.log"), HasSubstr("Using G1"));
}

TEST_F(RunFolder, IsWholeAfterRunningOutOfMemory) {
  EXPECT_EQ(run("run ring -Xmx16m --warmup 1 --out dir").status, 3);
  EXPECT_EQ(whole_result()["outcome"], "out_of_memory");
  expect_maps_match_records();
}

TEST_F(RunFolder, IsWholeAfterAnInterruption) {
  const pid_t child = start("run prices --duration 600 --rate 0.001 -Xmx16m --out dir");
  while (read("dir/gc.log").empty()) std::this_thread::sleep_for(std::chrono::milliseconds{5});
  ::kill(child, SIGINT);
  EXPECT_EQ(finish(child).status, 130);
  EXPECT_EQ(whole_result()["outcome"], "interrupted");
}

}  // namespace
}  // namespace g1
