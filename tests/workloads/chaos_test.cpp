#include <gtest/gtest.h>

#include <string>

#include "g1/stress.h"
#include "workloads/chaos_objects.h"
#include "workloads/workload.h"

namespace g1::chaos {
namespace {

constexpr Parameters small_run{.size = 2000, .ops = 100'000, .threads = 4, .seed = 7};

std::uint64_t checksum(const Settings& settings, const Parameters& parameters = small_run) {
  Heap heap{settings};
  Progress progress;
  return run_workload(heap, find_workload("chaos"), parameters, progress).value();
}

Settings stressed(std::uint64_t seed, const std::string& flags) {
  std::string line = "-XX:ParallelGCThreads=3 -XX:+VerifyBeforeGC -XX:+VerifyAfterGC -XX:+VerifyDuringGC ";
  for (const std::string& flag : stress_flags(seed)) line += flag + " ";
  Settings settings = settings_from(line + flags);
  settings.stress = true;
  settings.stress_seed = seed;
  return settings;
}

TEST(Chaos, GivesTheSameChecksumUnderStressWithAnyFlags) {
  const std::uint64_t expected = checksum(settings_from("-Xmx256m"));
  std::uint64_t seed = 0;
  for (const char* flags :
       {"-Xmx16m", "-Xmx32m -XX:ConcGCThreads=2 -XX:G1HeapWastePercent=0 -XX:MaxTenuringThreshold=1",
        "-Xmx24m -XX:ObjectAlignmentInBytes=16 -XX:InitiatingHeapOccupancyPercent=0"}) {
    EXPECT_EQ(checksum(stressed(++seed, flags)), expected) << flags;
  }
}

TEST(Chaos, ItsChecksumDependsOnEachParameter) {
  const Settings settings = settings_from("-Xmx16m");
  const Parameters base{.size = 100, .ops = 2000, .threads = 2, .seed = 1};
  const std::uint64_t expected = checksum(settings, base);
  for (const auto member : {&Parameters::size, &Parameters::ops, &Parameters::threads, &Parameters::seed}) {
    Parameters changed = base;
    changed.*member *= 2;
    EXPECT_NE(checksum(settings, changed), expected);
  }
}

TEST(Chaos, FitsASmallHeapWithManyThreadsOnFewSlots) {
  const Parameters crowded{.size = 32, .ops = 200'000, .threads = 32, .gcs = 1};
  EXPECT_EQ(checksum(settings_from("-Xmx16m"), crowded), checksum(settings_from("-Xmx64m"), crowded));
}

TEST(Chaos, ItsObjectsNoticeDamage) {
  Heap heap{settings_from("-Xmx16m")};
  Mutator m{heap};
  const Root<Item> stranger{m, make_item(m, {.value = 3, .length = 4})};
  const auto expect_noticed = [&](auto damage) {
    const Ref<Item> item = make_item(m, {.value = 1, .length = 4}, make_item(m, {.value = 2, .length = 4}));
    damage(checked(m, item));
    EXPECT_THROW(checked(m, item), VerifyFailed);
  };
  expect_noticed([&](Ref<Item> item) { ++item->value; });
  expect_noticed([&](Ref<Item> item) { ++m.load(m.load(item, &Item::child), &Item::words)[2]; });
  expect_noticed([&](Ref<Item> item) { m.store(item, &Item::child, stranger); });
  expect_noticed([&](Ref<Item> item) { m.store(item, &Item::child, nullptr); });
  expect_noticed([&](Ref<Item> item) { m.store(item, &Item::words, m.load(stranger, &Item::words)); });
  EXPECT_THROW(checked(m.make<Holder>()), VerifyFailed);
}

}  // namespace
}  // namespace g1::chaos
