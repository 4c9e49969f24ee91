#include "bench/check_command.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "bench/check/hard_shapes.h"
#include "bench/mark/frozen_heap.h"
#include "bench/mark/reference_trace.h"
#include "regions/errors.h"
#include "tests/bench/check/broken_markers.h"

namespace g1 {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ExitedWithCode;
using testing::HasSubstr;

CheckRequest one_round(const std::string& marker, const std::string& only_case = "") {
  CheckRequest request;
  request.marker = marker;
  request.only_case = only_case;
  request.rounds = 1;
  return request;
}

/// The command forks, and other tests leave TBB's threads behind. So it runs in a death test's fresh process, with its
/// output where that can match it.
void expect_in_fresh_process(const std::function<int()>& body, int status,
                             const testing::Matcher<const std::string&>& output) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    std::_Exit(body());
  };
  EXPECT_EXIT(run(), ExitedWithCode(status), output);
}

template <class Kind>
void expect_check(const CheckRequest& request, int status, const testing::Matcher<const std::string&>& output) {
  expect_in_fresh_process(
      [&] {
        add_marker({"mine", "", make_marker<Kind>});
        return check_command(request);
      },
      status, output);
}

template <Flaw Kind>
void expect_caught(const std::string& only_case, const testing::Matcher<const std::string&>& output) {
  expect_check<FlawedMarker<Kind>>(one_round("mine", only_case), 4, output);
}

/// The short patience is safe, since the hang comes in the first steps of a small case.
template <Flaw Kind>
void expect_hang(const std::string& only_case, const std::string& output) {
  CheckRequest request = one_round("mine", only_case);
  request.patience_seconds = 1;
  expect_check<FlawedMarker<Kind>>(request, 4, ContainsRegex(output));
}

nlohmann::json check_as_json(CheckRequest request) {
  request.json = testing::TempDir() + "check-" + std::to_string(::getpid()) + ".json";
  check_command(request);
  nlohmann::json json = nlohmann::json::parse(std::ifstream{*request.json});
  std::remove(request.json->c_str());
  return json;
}

const auto names_an_object = ContainsRegex("object: 0x[0-9a-f]+ \\(region .*path: root [0-9]+ -> .*0x[0-9a-f]+\n");

class BuiltInMarker : public testing::TestWithParam<std::size_t> {};

TEST_P(BuiltInMarker, PassesTheCheck) {
  const std::string name{marker_catalog()[GetParam()].name};
  expect_in_fresh_process([&] { return check_command(one_round(name)); }, 0, ContainsRegex(name + " +passed"));
}

INSTANTIATE_TEST_SUITE_P(Check, BuiltInMarker, testing::Range(std::size_t{0}, marker_catalog().size()),
                         [](const auto& tested) { return std::string{marker_catalog()[tested.param].name}; });

TEST(Check, PassesTheFlawedMarkerWithoutAFlaw) {
  expect_check<FlawedMarker<Flaw::none>>(one_round("mine"), 0, HasSubstr("passed"));
}

TEST(Check, IsFairToAMarkerThatRescans) {
  for (const char* name : {"played/shuffled-tree", "played/tangle", "played/region-borders", "live/satb/spin/2"}) {
    expect_check<RescanningMarker>(one_round("mine", name), 0, HasSubstr("passed"));
  }
}

TEST(Check, CatchesDroppedWork) {
  expect_caught<Flaw::drops_when_full>(
      "", AllOf(HasSubstr("lost work"), names_an_object,
                ContainsRegex("repeat: g1lab check mine --case played/[a-z-]+ --seed 1 --rounds 1\n")));
  expect_caught<Flaw::drops_last_of_widest>("", AllOf(HasSubstr("played/border-lengths"), HasSubstr("[255] -> 0x")));
}

TEST(Check, CatchesAnEarlyStop) {
  expect_caught<Flaw::stops_early>("", AllOf(HasSubstr("stopped early"), names_an_object));
}

TEST(Check, CatchesMiscountedBytes) { expect_caught<Flaw::counts_twice>("", HasSubstr("wrong live bytes: region 0")); }

TEST(Check, CatchesMarkedGarbage) {
  expect_caught<Flaw::marks_garbage>("", HasSubstr("wrong mark: no root has led to it\n  object: 0x"));
}

TEST(Check, CatchesAnIgnoredBudget) { expect_caught<Flaw::ignores_budget>("", HasSubstr("never yields")); }

TEST(Check, CatchesAMarkerThatNeverEnds) {
  expect_caught<Flaw::never_idle>("", ContainsRegex("never ends: [0-9]+ steps"));
  expect_caught<Flaw::promises_work>("", HasSubstr("never ends: has_stealable_work"));
}

TEST(Check, CatchesHangs) {
  expect_hang<Flaw::spins>("", "hang: no progress in .* and 0.0 s asleep");
  expect_hang<Flaw::blocks>("", "hang: no progress in 0.0 s on a CPU");
  expect_hang<Flaw::never_terminates>("threads/spin/list", "hang: .*Real threads");
}

TEST(Check, SurvivesACrash) {
  expect_caught<Flaw::crashes>("", AllOf(HasSubstr("FAILED played/tree, seed 1"), HasSubstr("crash: signal 9")));
  expect_caught<Flaw::exits>("", HasSubstr("crash: the process exited with status 0"));
  expect_caught<Flaw::throws>("", HasSubstr("exception: not written yet"));
}

TEST(Check, CatchesWhatOnlyALiveHeapShows) {
  expect_caught<Flaw::trusts_stale_references>("live", HasSubstr("wrong mark: it is not in the snapshot"));
  expect_caught<Flaw::forgets_in_pauses>("live", AllOf(HasSubstr("lost work"), names_an_object));
  expect_caught<Flaw::logs_nothing>("live/satb", AllOf(HasSubstr("lost work"), names_an_object));
  expect_caught<Flaw::logs_nothing>("live/incremental", AllOf(HasSubstr("lost work"), names_an_object));
}

TEST(Check, RepeatsAFailureFromItsCaseAndSeed) {
  const auto repeats = [] {
    add_marker({"mine", "", make_marker<FlawedMarker<Flaw::forgets_in_pauses>>});
    CheckRequest request = one_round("mine", "live");
    request.seed = 40;
    request.rounds = 3;
    const nlohmann::json failure = check_as_json(request)["markers"][0]["failure"];
    request = one_round("mine", failure.at("case"));
    request.seed = failure.at("seed");
    return check_as_json(request)["markers"][0]["failure"] == failure ? 0 : 1;
  };
  expect_in_fresh_process(repeats, 0, HasSubstr("lost work"));
}

TEST(Check, LiveCasesRepeatExactlyAndReachTheHardEvents) {
  const auto repeats = [] {
    const CheckRequest request = one_round("stealing", "live/satb");
    const nlohmann::json tally = check_as_json(request)["markers"][0];
    for (const char* event : {"aborts", "overflows", "young_pauses", "freed_arrays", "reused_regions"}) {
      if (tally.at(event) == 0) return 2;
    }
    return check_as_json(request)["markers"][0] == tally ? 0 : 1;
  };
  expect_in_fresh_process(repeats, 0, HasSubstr("passed"));
}

TEST(Check, GivesEachMarkerItsOwnOptionsAndQuotesTheCommand) {
  CheckRequest request = one_round("all", "played/rings");
  request.marker_options = {"depth=1", "packet_size=1"};
  request.plugins = {"it's mine.so"};
  expect_check<FlawedMarker<Flaw::crashes>>(
      request, 4, AllOf(ContainsRegex("spans +passed"), HasSubstr("check mine --plugin 'it'\\''s mine.so' --case")));
}

TEST(Check, RefusesBadInputBeforeItStarts) {
  const auto refuses = [](const char* marker, const std::function<void(CheckRequest&)>& spoil, const char* cause) {
    CheckRequest request = one_round(marker);
    spoil(request);
    EXPECT_THAT([&] { check_command(request); }, testing::ThrowsMessage<BadInput>(HasSubstr(cause)));
  };
  refuses("thumb", [](auto&) {}, "unknown marker 'thumb'");
  refuses("all", [](auto& request) { request.marker_options = {"width=1"}; }, "no marker has the option 'width=1'");
  refuses("all", [](auto& request) { request.marker_options = {"depth=0"}; }, "depth needs");
  refuses("finger", [](auto& request) { request.barrier = "none"; }, "unknown barrier");
  refuses("finger", [](auto& request) { request.termination = "none"; }, "unknown termination");
  refuses("finger", [](auto& request) { request.only_case = "liv"; }, "no case 'liv'");
  refuses("finger", [](auto& request) { request.rounds = 0; }, "--rounds");
  refuses("finger", [](auto& request) { request.patience_seconds = 0; }, "--patience");
}

TEST(HardShapes, PutALiveObjectInTheLastGranuleOfEachOldRegion) {
  const std::vector<HardShape> shapes = hard_shapes();
  Dice dice{1};
  const ObjectGraph graph = std::ranges::find(shapes, "region-borders", &HardShape::name)->make(3000, dice);
  const FrozenHeap heap{graph};
  const ReferenceTrace trace = reference_trace(graph);
  ASSERT_EQ(heap.memory().regions.count(RegionKind::old), 4U);
  for (const Region& region : heap.memory().regions.committed()) {
    if (!region.is(RegionKind::old)) continue;
    EXPECT_TRUE(trace.reachable.at(heap.index_of(heap.memory().geometry.encode(region.end - 8))));
  }
}

}  // namespace
}  // namespace g1
