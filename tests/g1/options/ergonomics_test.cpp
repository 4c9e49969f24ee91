#include "tests/g1/options/parsing.h"

namespace g1::options_test {
namespace {

using testing::HasSubstr;

struct Case {
  const char* command_line;
  const char* flag;
  std::size_t value;
};

void expect_values(std::initializer_list<Case> cases, const Machine& machine) {
  for (const Case& c : cases) {
    EXPECT_EQ(parse(c.command_line, machine).flag(c.flag).value, FlagValue{c.value}) << c.command_line << " " << c.flag;
  }
}

// What JDK 25.0.3 printed with -XX:+UseG1GC -XX:+PrintFlagsFinal on such a machine.
TEST(Ergonomics, EqualsJdk25) {
  expect_values(
      {
          {"", "MaxHeapSize", 6028 * mb},
          {"", "InitialHeapSize", 380 * mb},
          {"", "MinHeapSize", 8 * mb},
          {"", "G1HeapRegionSize", 4 * mb},
          {"", "MaxNewSize", 3616 * mb},
          {"", "G1EagerReclaimRemSetThreshold", 32},
          {"", "GCPauseIntervalMillis", 201},
          {"-Xmx101m -Xms33m", "MaxHeapSize", 102 * mb},
          {"-Xmx101m -Xms33m", "InitialHeapSize", 34 * mb},
          {"-Xmx101m -Xms33m", "G1EagerReclaimRemSetThreshold", 10},
          {"-Xmx2g", "G1HeapRegionSize", 1 * mb},
          {"-Xmx2049m", "G1HeapRegionSize", 2 * mb},
          {"-Xmx64g", "G1HeapRegionSize", 32 * mb},
          {"-XX:G1HeapRegionSize=3m", "G1HeapRegionSize", 4 * mb},
          {"-Xms10g", "MaxHeapSize", 10 * gb},
          {"-Xms0", "InitialHeapSize", 380 * mb},
          {"-XX:MinHeapSize=1g", "InitialHeapSize", 1 * gb},
          {"-Xmx4g -Xmn33m", "MaxNewSize", 32 * mb},
          {"-Xmx4g -Xmn33m", "MinHeapSize", 40 * mb},
          {"-Xmx1g -XX:NewSize=600m", "InitialHeapSize", 606 * mb},
          {"-Xmx1g -XX:NewSize=600m", "MaxNewSize", 614 * mb},
          {"-Xmx1g -XX:NewSize=600m -XX:MaxNewSize=100m", "MaxNewSize", 600 * mb},
          {"-XX:MaxRAM=100m", "MaxHeapSize", 50 * mb},
          {"-XX:MaxRAM=300m", "MaxHeapSize", 126 * mb},
          {"-XX:MaxRAM=128g -XX:+UseCompressedOops", "MaxHeapSize", 32178700288},
          {"-XX:MaxRAM=200g", "MaxHeapSize", 50 * gb},
          {"-Xmx1g -XX:InitialRAMPercentage=80", "InitialHeapSize", 1 * gb},
          {"-XX:ActiveProcessorCount=64", "ParallelGCThreads", 43},
          {"-XX:ActiveProcessorCount=64", "ConcGCThreads", 11},
          {"-XX:ParallelGCThreads=7", "G1ConcRefinementThreads", 7},
          {"-XX:G1ConcRefinementThreads=0", "G1ConcRefinementThreads", 0},
          {"-XX:ConcGCThreads=40", "MarkStackSize", 8 * mb},
          {"-XX:MarkStackSizeMax=1000", "MarkStackSize", 1024},
          {"-XX:GCTimeRatio=0", "GCTimeRatio", 12},
      },
      {2, 25273536512, 1});
}

TEST(Ergonomics, AutomaticValuesStayWithinTheLimits) {
  expect_values(
      {
          {"-XX:MaxRAMPercentage=80", "MaxHeapSize", 64 * gb},
          {"-XX:MaxRAMPercentage=80", "ObjectAlignmentInBytes", 16},
          {"-XX:MaxRAMPercentage=80 -XX:ObjectAlignmentInBytes=8", "MaxHeapSize", 32 * gb},
          {"-XX:G1HeapRegionSize=1m", "MaxHeapSize", 2 * gb},
          {"-XX:MaxRAM=4m", "MaxHeapSize", 8 * mb},
          {"-Xmx2147483649", "G1HeapRegionSize", 2 * mb},
          {"-Xmx32g", "ObjectAlignmentInBytes", 8},
          {"", "ObjectAlignmentInBytes", 8},
          {"", "ParallelGCThreads", 1024},
      },
      {4096, 1024 * gb, 8});
}

TEST(Ergonomics, RefusesWhatCannotBeMet) {
  EXPECT_THAT(refusal("-Xmx4m"), HasSubstr("8m to 64g"));
  EXPECT_THAT(refusal("-Xms65g"), HasSubstr("the largest heap is 64g"));
  EXPECT_THAT(refusal("-Xms512"), HasSubstr("with its unit"));
  EXPECT_THAT(refusal("-Xms2g -Xmx1g"), HasSubstr("larger than the maximum heap"));
  EXPECT_THAT(refusal("-XX:MinHeapSize=2g -XX:InitialHeapSize=1g"), HasSubstr("larger than InitialHeapSize"));
  EXPECT_THAT(refusal("-Xmx8g -XX:G1HeapRegionSize=1m"), HasSubstr("use -XX:G1HeapRegionSize=4m or -Xmx2g"));
  EXPECT_THAT(refusal("-Xmx16m -XX:G1HeapRegionSize=32m"), HasSubstr("a single region"));
  EXPECT_THAT(refusal("-Xmx33g -XX:ObjectAlignmentInBytes=8"), HasSubstr("use 16"));
  EXPECT_THAT(refusal("-XX:ObjectAlignmentInBytes=12"), HasSubstr("8 or 16"));
  EXPECT_THAT(refusal("-XX:G1NewSizePercent=70"), HasSubstr("G1MaxNewSizePercent (60)"));
  EXPECT_THAT(refusal("-XX:GCPauseIntervalMillis=500"), HasSubstr("MaxGCPauseMillis"));
  EXPECT_THAT(refusal("-XX:MarkStackSize=1m -XX:MarkStackSizeMax=1k"), HasSubstr("must not exceed"));
  EXPECT_THAT(refusal("-Xmx1g -XX:TLABSize=1m"), HasSubstr("half a region"));
  EXPECT_THAT(refusal("-Xmx1g -XX:OldPLABSize=70000"), HasSubstr("65536 words"));
}

TEST(Ergonomics, NumaTurnsItselfOffOnOneNode) {
  const FlagState flag = parse("-XX:+UseNUMA").flag("UseNUMA");
  EXPECT_EQ(flag.value, FlagValue{false});
  EXPECT_EQ(flag.origin, Origin::adjusted);
  EXPECT_THAT(flag.adjustment, HasSubstr("one NUMA node"));

  const Machine two_nodes{8, 16 * gb, 2};
  EXPECT_TRUE(parse("-XX:+UseNUMA", two_nodes).settings.use_numa);
  EXPECT_TRUE(parse("-XX:+UseNUMAInterleaving", two_nodes).settings.use_numa_interleaving);
}

TEST(Ergonomics, WarnsOfAFlagThatAnotherOverrules) {
  EXPECT_THAT(parse("-Xmn64m -XX:NewRatio=3").warnings, testing::ElementsAre(HasSubstr("NewRatio=3: no effect")));
  EXPECT_THAT(parse("-Xmx1g -XX:MaxRAMPercentage=80").warnings, testing::ElementsAre(HasSubstr("no effect")));
}

}  // namespace
}  // namespace g1::options_test
