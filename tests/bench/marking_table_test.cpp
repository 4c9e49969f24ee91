#include "bench/marking_table.h"

#include <gtest/gtest.h>

#include "tests/g1/telemetry/examples.h"

namespace g1 {
namespace {

Summary summary_of_events(const std::vector<Event>& events) {
  Summary summary;
  for (const Event& event : events) summary.add(event);
  return summary;
}

TEST(MarkingTable, SaysNothingWithoutAMarkingOrCounters) {
  const Summary summary = summary_of_events({mixed_pause()});
  EXPECT_EQ(marking_lines(summary) + counter_table(summary), "");
}

TEST(MarkingTable, SumsTheMarkingsAndSplitsTheMutatorsTimeAtConcurrentStartAndRemark) {
  std::vector<Event> events{ended_marking(), ended_marking()};
  for (const PauseKind kind : {PauseKind::concurrent_start, PauseKind::normal, PauseKind::remark, PauseKind::cleanup}) {
    PauseEvent pause = pause_of(kind);
    pause.during_marking = kind == PauseKind::normal;
    pause.mutators = {500, events.size() * events.size() * mb};
    events.emplace_back(pause);
  }
  EXPECT_EQ(marking_lines(summary_of_events(events)), R"(
Marking:  60.0 ms wall, 40.0 ms CPU, 16.0 MB marked (2.0 MB floating), longest yield 0.250 ms
Remark:   3.000 ms of marking, 1200 references rescanned, 4.0 MB marked
Mutators: 1800 barrier entries, 140 handed over; allocated 25 MB/s in marking, 29 MB/s outside it
)");
}

TEST(MarkingTable, HasAColumnForEachCounterAndNamesTheMissingOnes) {
  EXPECT_EQ(counter_table(summary_of_events(counted_events())), R"(
Pause, all threads             page_faults
remark                                  14

Phase, all threads             page_faults
mark                                    90

Phase, marking leader          page_faults
mark                                    20

Not counted: cycles, instructions (no such counter)
)");
}

}  // namespace
}  // namespace g1
