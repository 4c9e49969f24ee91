#include <fstream>

#include "bench/mark/shapes.h"
#include "concurrent/marker.h"
#include "tests/bench/command_line.h"
#include "tests/bench/hprof/dump_writer.h"
#include "workloads/workload.h"

namespace g1 {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class MarkCommand : public CommandLine {};

TEST_F(MarkCommand, EveryMarkerMarksAllOfEveryShape) {
  for (const HeapShape& shape : heap_shapes()) {
    for (const char* variant : {" --layout ordered", " --layout shuffled -XX:ObjectAlignmentInBytes=16"}) {
      // The array is humongous at this size. The command itself compares each bitmap with the reference trace.
      const std::size_t objects = shape.name == "array" ? 140'000 : 50'000;
      const nlohmann::json race = json_of("mark " + std::string{shape.name} + variant + " --size " +
                                          std::to_string(objects) + " --marker all --workers 1,3 --repeats 1");
      EXPECT_EQ(race["objects"], objects);
      ASSERT_EQ(race["results"].size(), 2 * marker_catalog().size());
      for (const nlohmann::json& result : race["results"]) EXPECT_EQ(result["marked"], objects) << result;
    }
  }
}

TEST_F(MarkCommand, EveryMarkerMarksAllOfEveryWorkloadsLiveHeap) {
  for (const Workload& workload : workloads()) {
    const nlohmann::json race = json_of("mark " + std::string{workload.name} +
                                        " --size 8 --ops 40 -Xmx64m --marker all --workers 2 --repeats 1");
    EXPECT_GT(race["objects"], 8) << workload.name;
    for (const nlohmann::json& result : race["results"]) EXPECT_EQ(result["marked"], race["objects"]) << result;
  }
}

TEST_F(MarkCommand, MarksWhatTheRootsOfADumpReach) {
  const DumpWriter dump;
  const std::string objects =
      dump.array(0x100, {0x200, 0x900}) + dump.array(0x200, {0x100}) + dump.array(0x300, {0x200});
  std::ofstream{"caf\xE9.hprof"} << dump.file(dump.root(0x100) + objects);  // a name that is not UTF-8
  const nlohmann::json race = json_of("mark caf\xE9.hprof --marker all --layout shuffled --repeats 1");
  EXPECT_EQ(race["objects"], 3);
  EXPECT_EQ(race["dangling_references"], 1);
  for (const nlohmann::json& result : race["results"]) EXPECT_EQ(result["marked"], 2) << result;

  std::ofstream{"rootless.hprof"} << dump.file(objects);
  EXPECT_EQ(run("mark rootless.hprof").status, 2);
}

TEST_F(MarkCommand, ReportsFiguresThatAgree) {
  const nlohmann::json race = json_of("mark list --size 1000 --marker finger --workers 1 -XX:G1HeapRegionSize=4m");
  EXPECT_EQ(race["schema"], 1);
  EXPECT_EQ(race["edges"], 999);
  EXPECT_EQ(race["live_bytes"], 24'000);
  EXPECT_EQ(race["region_bytes"], 4 * mb);
  EXPECT_EQ(race["flags"]["UseTransparentHugePages"], true);
  EXPECT_EQ(race["utilisation_model"].back(), (nlohmann::json{{"workers", 256}, {"utilisation", 1.0 / 256}}));
  const nlohmann::json& result = race["results"].at(0);
  std::vector<double> samples = result["samples_ms"];
  std::ranges::sort(samples);
  ASSERT_EQ(samples.size(), 9);
  EXPECT_EQ(result["ci_low_ms"], samples[1]);
  EXPECT_EQ(result["median_ms"], samples[4]);
  EXPECT_EQ(result["ci_high_ms"], samples[7]);
  EXPECT_DOUBLE_EQ(result["edges_per_second"], 999'000 / samples[4]);
  EXPECT_EQ(result["balance"], 1);
  EXPECT_EQ(result["figure_restarts"], 0);
}

TEST_F(MarkCommand, ShowsPeopleATableAndCallsTheModelOne) {
  const Exit exit = run("mark tree --size 1000 --marker finger,stealing --workers 1");
  EXPECT_EQ(exit.status, 0);
  EXPECT_EQ(exit.err, "");
  EXPECT_THAT(exit.out, ContainsRegex("\nfinger +1 .*restarts=0\nstealing +1 "));
  EXPECT_THAT(exit.out, HasSubstr("96.1% confidence"));
  EXPECT_THAT(exit.out, HasSubstr("trace utilisation: a model"));
}

TEST_F(MarkCommand, GivesAnOptionToTheMarkersThatDeclareIt) {
  const MarkerParameter& parameter = find_marker("packets").parameters.front();
  const std::string assignment = std::string{parameter.name} + "=" + std::to_string(parameter.least);
  const nlohmann::json race = json_of("mark tree --size 1000 --repeats 1 --marker all --marker-option " + assignment);
  for (const nlohmann::json& result : race["results"]) {
    const bool declared = result["marker"] == "packets";
    EXPECT_EQ(result.value("option_" + std::string{parameter.name}, 0UL), declared ? parameter.least : 0) << result;
  }
}

TEST_F(MarkCommand, RefusesBadInput) {
  std::ofstream{"notes.txt"} << "These are no objects at all.\n";
  for (const auto& [arguments, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"tre", "no shape (tree, list, random, array), no workload (prices, "},
           {"notes.txt", "notes.txt"},
           {"notes.txt --size 5", "do not apply to a heap dump"},
           {"notes.txt --json ./notes.txt", "would overwrite"},
           {"tree --size 0", "from 1 to 1000000000 objects"},
           {"tree --size 4294967297", "from 1 to 1000000000 objects"},
           {"cache --size 0", "--size is 0"},
           {"tree --ops 5", "--ops is for workloads"},
           {"tree --layout sorted", "ordered, shuffled"},
           {"tree --repeats 0", "--repeats is 0"},
           {"tree --workers 1,", "--workers needs"},
           {"tree --workers 0", "--workers needs"},
           {"tree --workers 1025", "--workers needs"},
           {"tree --marker finger,best", "unknown marker 'best'"},
           {"tree --marker all --marker-option colour=1", "none of the markers has the option 'colour=1'"},
           {"tree --termination never", "unknown termination"},
           {"tree --json missing/result.json", "missing/result.json"}}) {
    const Exit exit = run("mark " + arguments);
    EXPECT_EQ(exit.status, 2) << arguments;
    EXPECT_THAT(exit.err, HasSubstr(cause));
  }
  EXPECT_EQ(read("notes.txt"), "These are no objects at all.\n");
}

enum class RaceFault : std::uint8_t { drops_an_object, marks_inside_an_object, counts_twice };

template <RaceFault Fault>
class FaultyRacer final : public Marker {
 public:
  explicit FaultyRacer(const MarkerSetup& /*setup*/) {}

  StepResult step(const MarkWorker& worker, std::size_t /*budget*/) override {
    return worker.with_tracer([&](const auto& tracer) {
      while (!worker.inbox.empty()) {
        const Reference object = worker.inbox.back();
        worker.inbox.pop_back();
        const bool tenth = ++seen_ == 10;
        if (tenth && Fault == RaceFault::drops_an_object) continue;
        if (tenth && Fault == RaceFault::marks_inside_an_object)
          static_cast<void>(tracer.claim(Reference{raw(object) + 1}));
        if (tenth && Fault == RaceFault::counts_twice) static_cast<void>(tracer.open(object));
        tracer.scan(tracer.mark(object), [&](Reference child) { worker.inbox.push_back(child); });
      }
      return StepResult::idle;
    });
  }
  [[nodiscard]] bool has_stealable_work() const override { return false; }

 private:
  std::size_t seen_ = 0;
};

template <RaceFault Fault>
void expect_race_to_catch(const char* message) {
  const Exit exit = CommandLine::finish(CommandLine::start("mark list --size 20 --marker faulty --workers 1", [] {
    add_marker({"faulty", "", make_marker<FaultyRacer<Fault>>});
  }));
  EXPECT_EQ(exit.status, 4);
  EXPECT_THAT(exit.err, HasSubstr(std::string{"the marker faulty with 1 worker(s) is wrong: "} + message));
  EXPECT_EQ(exit.out, "");
}

TEST_F(MarkCommand, GivesNoTimeForAWrongMarking) {
  expect_race_to_catch<RaceFault::drops_an_object>("object 9 at offset 0xe0 (region 0) is reachable, but not marked");
  expect_race_to_catch<RaceFault::marks_inside_an_object>("offset 0xe8 (region 0) is marked, but no object starts");
  expect_race_to_catch<RaceFault::counts_twice>("region 0 has 480 live bytes, but 504 were counted");
}

}  // namespace
}  // namespace g1
