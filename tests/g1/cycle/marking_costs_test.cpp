// What a cycle reports of its marking, on heaps where the figures are known.
#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

constexpr std::size_t node_bytes = sizeof(Node);

Settings measuring(const std::string& barrier, const std::string& flags = "") {
  Settings settings = TestHeap::settings(flags);
  settings.barrier = barrier;
  return settings;
}

MarkingEnded finished_marking(TestHeap& t) {
  t.finish_cycle();
  return t.events<MarkingEnded>().back();
}

TEST(MarkingReport, AListThatDiesBeforeItIsMarkedFloatsOnlyUnderSatb) {
  for (const std::string barrier : {"satb", "incremental"}) {
    TestHeap t{measuring(barrier)};
    const Root<Node> head{t.m, t.list(1000, Generation::old)};
    t.start_cycle(Breakpoint::before_marking);
    t.m.store(head, &Node::next, nullptr);
    const MarkingEnded marking = finished_marking(t);
    const std::size_t floating = barrier == "satb" ? 999 * node_bytes : 0;
    EXPECT_EQ(marking.costs.floating_bytes, floating);
    EXPECT_EQ(marking.costs.marked_bytes, node_bytes + floating);
    EXPECT_EQ(marking.costs.remark.marked_bytes, floating) << "the log waited in its thread until Remark";
    std::size_t by_workers = 0;
    for (const MarkWorkerStats& worker : marking.workers) by_workers += worker.marked_bytes;
    EXPECT_EQ(by_workers, marking.costs.marked_bytes);
  }
}

TEST(MarkingReport, FloatingGarbageIsMeasuredOnRequestAndOutsideThePause) {
  for (const bool wanted : {false, true}) {
    Settings settings = measuring("satb", "-XX:-VerifyBeforeGC -XX:-VerifyAfterGC -XX:-VerifyDuringGC");
    settings.floating_garbage = wanted;
    TestHeap t{settings};
    Root<Node> head{t.m, t.list(10, Generation::old)};
    t.start_cycle(Breakpoint::before_remark);
    head = nullptr;
    EXPECT_EQ(finished_marking(t).costs.floating_bytes, wanted ? std::optional{10 * node_bytes} : std::nullopt);
    EXPECT_EQ(t.pauses(PauseKind::remark).at(0).verify_ms > 0, wanted);
  }
}

TEST(MarkingReport, EntriesAreHandedOverOnlyIfUnmarkedAndAnAbortedCycleLeavesNone) {
  for (const char* barrier : {"satb", "incremental"}) {
    TestHeap t{measuring(barrier, "-XX:G1SATBBufferSize=10")};
    const Root<Node> head{t.m, t.list(2, Generation::old)};
    const Root<Node> survivor{t.m, t.m.make<Node>(Initial{&Node::next, Ref<Node>{head}})};
    const auto store = [&](int times) {
      while (times-- > 0) t.m.store(head, &Node::next, t.m.load(head, &Node::next));
    };
    t.start_cycle(Breakpoint::before_marking);
    store(100);
    t.m.collect(Collection::full);
    t.finish_cycle();

    t.start_cycle(Breakpoint::before_marking);
    store(30);
    t.run_to(Breakpoint::before_remark);
    store(25);
    const BarrierEntries entries = finished_marking(t).costs.barrier;
    EXPECT_EQ(entries.logged, 55U);
    EXPECT_EQ(entries.handed_over, 30U);
  }
}

TEST(MarkingReport, OnlyIncrementalUpdateRescansAndMutatorsAreChargedToEachSideOfConcurrentStart) {
  for (const std::string barrier : {"satb", "incremental"}) {
    TestHeap t{measuring(barrier, "-XX:-UseTLAB")};
    t.list(300);
    t.m.collect(Collection::young);
    t.list(200);
    t.start_cycle(Breakpoint::before_remark);
    t.list(40);
    t.m.collect(Collection::young);
    const Root<Node> young{t.m, t.list(100)};
    const MarkingEnded marking = finished_marking(t);
    EXPECT_EQ(marking.costs.remark.rescanned_bytes, barrier == "satb" ? 0 : 100 * node_bytes);
    EXPECT_EQ(marking.costs.remark.rescanned_references, barrier == "satb" ? 0U : 201U) << "slots, and one root";
    EXPECT_EQ(marking.mutators.outside_marking.allocated_bytes, 500 * node_bytes);
    EXPECT_EQ(marking.mutators.in_marking.allocated_bytes, 140 * node_bytes);
    EXPECT_EQ(marking.gc_id, t.pauses(PauseKind::remark).at(0).gc_id);
  }
}

TEST(MarkingReport, EachPauseAndPhaseHasTheCountersThatAreNotMissing) {
  for (const bool wanted : {false, true}) {
    Settings settings = TestHeap::settings();
    settings.counters = wanted;
    TestHeap t{settings};
    t.m.collect(Collection::concurrent);
    const std::size_t counted = wanted ? 8 - t.events<HeapStarted>().at(0).missing_counters.size() : 0;
    EXPECT_EQ(t.pauses().size(), 3U);
    for (const PauseEvent& pause : t.pauses()) EXPECT_EQ(pause.counters.size(), counted);
    for (const CyclePhaseEnded& phase : t.events<CyclePhaseEnded>()) {
      EXPECT_EQ(phase.counters.process.size(), counted);
      EXPECT_EQ(phase.counters.leader.size(), counted);
    }
  }
}

}  // namespace
}  // namespace g1
