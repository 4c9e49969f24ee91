#include "concurrent/counters.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <latch>
#include <thread>

#include "regions/virtual_memory.h"

namespace g1 {
namespace {

constexpr std::size_t faulted_pages = 2000;

void fault_pages_in() {
  // Far enough apart for any size of small page.
  constexpr std::size_t stride = 64 * 1024;
  const VirtualMemory memory{faulted_pages * stride, {}};
  madvise(memory.as<char>(), faulted_pages * stride, MADV_NOHUGEPAGE);
  for (std::size_t page = 0; page < faulted_pages; ++page) memory.as<volatile char>()[page * stride] = 1;
}

TEST(Counters, EachEventIsCountedOrHasAReasonWhyNot) {
  const Counters counters{Counters::Scope::process};
  const Counts counts = CounterWatch{counters}.lap();
  for (const char* name : {"cycles", "instructions", "cache_misses", "dtlb_misses", "branch_misses", "task_clock_ns",
                           "page_faults", "context_switches"}) {
    EXPECT_NE(counts.contains(name), counters.missing().contains(name)) << name;
  }
}

TEST(Counters, NoneCountNothingAndMissNothing) {
  const Counters counters{Counters::Scope::none};
  EXPECT_TRUE(CounterWatch{counters}.lap().empty());
  EXPECT_TRUE(counters.missing().empty());
}

TEST(Counters, AProcessIncludesEarlierAndLaterThreadsAndAThreadOnlyItself) {
  std::latch opened{1};
  std::jthread earlier{[&] {
    opened.wait();
    fault_pages_in();
  }};
  const Counters process{Counters::Scope::process};
  const Counters thread{Counters::Scope::thread};
  CounterWatch all{process};
  CounterWatch own{thread};
  opened.count_down();
  if (process.missing().contains("page_faults")) GTEST_SKIP() << process.missing().at("page_faults");
  earlier.join();
  std::thread{fault_pages_in}.join();
  const double others = all.lap().at("page_faults") - own.lap().at("page_faults");
  EXPECT_GE(others, 2 * faulted_pages - 10);

  fault_pages_in();
  EXPECT_GE(own.lap().at("page_faults"), faulted_pages);
  EXPECT_LT(own.lap().at("page_faults"), faulted_pages) << "a lap starts from the one before";
}

}  // namespace
}  // namespace g1
