#include "bench/hprof/heap_dump.h"

#include <gmock/gmock.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <random>

#include "regions/errors.h"
#include "tests/bench/hprof/dump_writer.h"
#include "tests/fuzz/graph_fault.h"
#include "tests/g1/telemetry/scratch.h"

namespace g1 {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The parameter is the size of an id.
class HeapDumpTest : public ScratchTest, public testing::WithParamInterface<std::size_t>, protected DumpWriter {
 protected:
  static constexpr ObjectGraph::Index null = ObjectGraph::null;

  HeapDumpTest() : DumpWriter{GetParam()} {}

  static HeapDump load(const std::string& bytes) {
    std::filesystem::remove("a.hprof");  // overwriting makes ext4 wait for the disk
    write("a.hprof", bytes);
    return read_heap_dump("a.hprof");
  }

  static HeapDump load_piped(const std::string& bytes) {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe(ends.data()), 0);
    const std::unique_ptr<int, void (*)(const int*)> closer{ends.data(), [](const int* end) { close(*end); }};
    EXPECT_EQ(::write(ends[1], bytes.data(), bytes.size()), std::ssize(bytes));
    close(ends[1]);
    return read_heap_dump("/dev/fd/" + std::to_string(ends[0]));
  }

  static auto is_refused(const std::string& message) { return testing::ThrowsMessage<BadInput>(HasSubstr(message)); }

  static void expect_refusal(const std::string& bytes, const std::string& cause) {
    EXPECT_THAT([&] { load(bytes); },
                testing::ThrowsMessage<BadInput>(testing::AllOf(testing::StartsWith("a.hprof: "), HasSubstr(cause))));
  }

  static std::string gzipped(const std::string& bytes, std::size_t member_bytes) {
    std::filesystem::remove("members.gz");
    for (std::size_t start = 0; start < bytes.size(); start += member_bytes) {
      gzFile member = gzopen("members.gz", "ab1");
      gzwrite(member, &bytes[start], static_cast<unsigned>(std::min(member_bytes, bytes.size() - start)));
      gzclose(member);
    }
    return read("members.gz");
  }

  static std::vector<std::size_t> sizes(const ObjectGraph& graph) {
    std::vector<std::size_t> bytes;
    for (const auto [type, length] : graph.objects) {
      bytes.push_back(graph.types[type].fixed_bytes + (std::size_t{length} << graph.types[type].element_shift));
    }
    return bytes;
  }

  std::string sample_classes() const {
    return class_dump({.id = 0x200,
                       .super = 0x100,
                       .loader = 0x400,
                       .constants = {{reference, id(0x500)}},
                       .statics = {{i64, number(7, 8)}, {reference, id(0x300)}},
                       .fields = {i8, reference, reference}}) +
           class_dump({.id = 0x100, .fields = {reference, i32}});
  }

  std::string sample_objects() const {
    return primitives(0x600, utf16, 3, "secret") + array(0x500, {0x600, 0, 0x999, 0x500}) +
           instance(0x300, 0x200, u1(1) + id(0x500) + id(0x600) + id(0x400) + u4(0x100)) +
           instance(0x400, 0x100, id(0) + u4(0x200)) + root(0x500) + root(0x500) + root(0x888) + root(0);
  }

  std::string sample() const {
    return header() + record(0x01, id(1) + "name") + segment(sample_classes()) + segment("") + record(0x77, "later") +
           segment(sample_objects()) + end();
  }

  static void expect_sample(const HeapDump& dump) {
    EXPECT_THAT(sizes(dump.graph), ElementsAre(8 + 16, 8 + 24 + 8, 8 + 12 + 5, 8 + 4 + 4, 12 + 16, 12 + 6));
    EXPECT_THAT(dump.graph.slots, ElementsAre(null, null, null, null,  // the base class
                                              0, 3, null, null, 4, 2,  // the subclass
                                              3, 4, 5,                 // its instance, the inherited field first
                                              null,                    // the loader
                                              5, null, null, 4));      // the array
    EXPECT_THAT(dump.graph.roots, ElementsAre(0, 1, 4));
    EXPECT_EQ(dump.dangling_references, 2);
    EXPECT_EQ(graph_fault(dump.graph), "");
  }
};

INSTANTIATE_TEST_SUITE_P(IdBytes, HeapDumpTest, testing::Values(4, 8), testing::PrintToStringParamName());

TEST_P(HeapDumpTest, KeepsSizesReferencesAndAddressOrder) {
  const HeapDump dump = load(sample());
  expect_sample(dump);
  EXPECT_EQ(dump.file_bytes, sample().size());
}

TEST_P(HeapDumpTest, ReadsAHeapInOneRecord) {
  expect_sample(load(header("1.0.1") + record(0x0C, sample_classes() + sample_objects())));
}

TEST_P(HeapDumpTest, ReadsEveryGzipMember) {
  const HeapDump dump = load(gzipped(sample(), 37));
  expect_sample(dump);
  EXPECT_EQ(dump.file_bytes, sample().size());
}

TEST_P(HeapDumpTest, ClassesMayFollowTheirInstancesOrRepeat) {
  const std::string late = file(sample_objects() + sample_classes());
  expect_sample(load(late));
  expect_sample(load(gzipped(late, 100)));
  expect_sample(load(file(sample_classes() + sample_objects() + sample_classes())));
  EXPECT_THAT([&] { load_piped(late); }, is_refused("not a pipe"));
}

TEST_P(HeapDumpTest, ReadsPipes) {
  expect_sample(load_piped(sample()));
  expect_sample(load_piped(gzipped(sample(), 100)));
}

TEST_P(HeapDumpTest, ReadsEveryKindOfRoot) {
  const std::string two = u4(1) + u4(2);
  const std::vector<std::string> tails{id(9), two, two, u4(1), "", u4(1), "", two};
  std::string entries = array(100);
  for (std::size_t tag = 1; tag <= tails.size(); ++tag) entries += u1(tag) + id(tag) + tails[tag - 1] + array(tag);
  EXPECT_THAT(load(file(entries)).graph.roots, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
}

TEST_P(HeapDumpTest, SizesEveryPrimitiveArray) {
  const std::vector<std::pair<ValueType, std::size_t>> kinds{{boolean, 1}, {utf16, 2}, {f32, 4}, {f64, 8},
                                                             {i8, 1},      {i16, 2},   {i32, 4}, {i64, 8}};
  std::string entries;
  for (const auto& [type, bytes] : kinds) entries += primitives(type, type, 3, std::string(3 * bytes, 'x'));
  EXPECT_THAT(sizes(load(file(entries)).graph), ElementsAre(15, 18, 24, 40, 15, 18, 24, 40));
}

TEST_P(HeapDumpTest, ReadsArraysOfSeveralMegabytes) {
  constexpr std::size_t length = 300'001;
  std::vector<std::uint64_t> elements(length, 8);
  elements.back() = 24;
  const std::string bytes =
      file(primitives(8, i64, length, std::string(8 * length, 'x')) + array(16, elements) + array(24));
  for (const std::string& form : {bytes, gzipped(bytes, 1 << 20)}) {
    const ObjectGraph graph = load(form).graph;
    EXPECT_THAT(sizes(graph), ElementsAre(16 + 8 * length, 12 + 4 * length, 12));
    EXPECT_EQ(std::ranges::count(graph.slots, 0), length - 1);
    EXPECT_EQ(graph.slots.back(), 2);
  }
}

TEST_P(HeapDumpTest, OrdersDenseAndSparseIdsOfAnyAlignment) {
  std::mt19937_64 random{1};
  for (const unsigned shift : {0, 3, 7}) {
    std::set<std::uint64_t> unique;
    while (unique.size() < 2000) {
      const std::uint64_t range = unique.size() % 2 == 0 ? 3000 : (~0ULL >> (64 - 8 * id_bytes + shift)) - 1;
      unique.insert((1 + random() % range) << shift);
    }
    const std::vector<std::uint64_t> ids(unique.begin(), unique.end());
    std::vector<std::string> entries;
    std::vector<ObjectGraph::Index> expected;
    for (const std::uint64_t object : ids) {
      const auto target = static_cast<ObjectGraph::Index>(random() % ids.size());
      entries.push_back(array(object, {ids[target], ids[target] + 1}));
      expected.insert(expected.end(), {target, unique.contains(ids[target] + 1) ? target + 1 : null});
    }
    std::ranges::shuffle(entries, random);
    std::string joined;
    for (const std::string& entry : entries) joined += entry;
    EXPECT_EQ(load(file(joined)).graph.slots, expected);
  }
}

TEST_P(HeapDumpTest, RefusesForeignFiles) {
  expect_refusal("", "empty");
  expect_refusal("[0.003s][info][gc] Using G1\n", "not a heap dump");
  expect_refusal(gzipped("text", 10), "not a heap dump");
  expect_refusal("FLR" + u1(0) + u2(2) + u2(1), "Flight Recorder");
  expect_refusal(header("1.0.3"), "version");
  expect_refusal(header() + record(0x01, id(1) + "name"), "no heap data");
  expect_refusal(file(""), "no objects");
  expect_refusal(sample() + segment("") + end(), "more than one heap");
  EXPECT_THAT([] { read_heap_dump("absent"); }, is_refused("absent: cannot read it: No such file"));
  EXPECT_THAT([] { read_heap_dump("."); }, is_refused(".: cannot read it: Is a directory"));
}

TEST_P(HeapDumpTest, RefusesAFileCutAtAnyByte) {
  const std::string plain = sample();
  for (std::size_t size = 1; size < plain.size(); ++size) expect_refusal(plain.substr(0, size), "cut off");
  const std::string packed = gzipped(plain, 200);
  for (std::size_t size = 2; size < packed.size(); ++size) expect_refusal(packed.substr(0, size), "cut off");
}

TEST_P(HeapDumpTest, RefusesCorruptEntries) {
  std::string packed = gzipped(sample(), 200);
  packed[packed.size() - 6] ^= 1;  // the last checksum
  expect_refusal(packed, "gzip data is damaged");
  expect_refusal(DumpWriter{3}.file(""), "ids have 3 bytes");
  expect_refusal(file(u1(0x42)), "at byte 40 has the unknown tag 0x42");
  expect_refusal(file(primitives(8, reference, 0, "")), "unknown primitive type 2");
  expect_refusal(file(class_dump({.id = 8, .fields = {12}})), "unknown primitive type 12");
  expect_refusal(file(array(8) + array(8)), "two objects have the id 0x8");
  expect_refusal(file(array(0)), "the id 0");
  expect_refusal(file(instance(16, 8)), "class 0x8 has instances");
  expect_refusal(file(instance(16, 0)), "class 0x0 has instances");
  expect_refusal(file(instance(24, 8) + class_dump({.id = 8}) + instance(32, 16)), "class 0x10 has instances");
  expect_refusal(file(class_dump({.id = 8, .super = 24}) + instance(16, 8)), "superclass is missing");
  expect_refusal(file(class_dump({.id = 8, .super = 16}) + class_dump({.id = 16, .super = 8}) + instance(24, 8)),
                 "cycle");
}

TEST_P(HeapDumpTest, RefusesFalseLengths) {
  const std::string endless_segment = header() + u1(0x1C) + u4(0) + u4(0xFFFF'FFFF);
  expect_refusal(file(array_start(8, 0x7FFF'FFFF)), "past the end of its segment");
  expect_refusal(file(primitives(8, i64, 0x2000'0000, "")), "past the end of its segment");
  expect_refusal(file(u1(0xFF)), "past the end of its segment");
  expect_refusal(endless_segment + array_start(8, 0x1FFF'0000), "cut off");
  expect_refusal(endless_segment + primitives(8, i8, 0x8000'0000, ""), "more than a Java array can");
  expect_refusal(header() + u1(0x01) + u4(0) + u4(0xFFFF'FFFF), "cut off");
  expect_refusal(file(class_dump({.id = 8, .fields = {i32}}) + instance(16, 8, "x")), "but its class has 4");
}

TEST_P(HeapDumpTest, ReadsUpToItsLimitsAndNoFurther) {
  const auto chain = [&](std::size_t superclasses, const std::vector<std::uint8_t>& fields, std::size_t field_bytes) {
    std::string entries;
    for (std::uint64_t i = 0; i <= superclasses; ++i)
      entries += class_dump({.id = i + 1, .super = i, .fields = fields});
    const std::string values((superclasses + 1) * fields.size() * field_bytes, '\0');
    return file(entries + instance(5000, superclasses + 1, values));
  };
  EXPECT_EQ(sizes(load(chain(1000, {i8}, 1)).graph).back(), 8 + 1001);
  expect_refusal(chain(1001, {i8}, 1), "limit of 1000");
  EXPECT_EQ(sizes(load(chain(0, std::vector<std::uint8_t>(65535, reference), id_bytes)).graph).back(), 8 + 4 * 65535);
  expect_refusal(chain(1, std::vector<std::uint8_t>(32768, reference), id_bytes), "the limit is 65535");
  EXPECT_EQ(sizes(load(chain(3, std::vector<std::uint8_t>(32768, i64), 8)).graph).back(), 8 + (1 << 20));
  expect_refusal(chain(3, std::vector<std::uint8_t>(32769, i64), 8), "1048576 bytes of fields");
}

TEST_P(HeapDumpTest, AMutatedDumpIsRefusedOrGivesASoundGraph) {
  const std::array originals{sample(), file(sample_objects() + sample_classes()), gzipped(sample(), 200)};
  std::mt19937 random{1};
  int accepted = 0;
  int refused = 0;
  for (std::size_t round = 0; round < 3000; ++round) {
    std::string bytes = originals[round % originals.size()];
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      const std::size_t at = random() % bytes.size();
      switch (random() % 6) {
        case 0: bytes.erase(at, 1 + random() % 8); break;
        case 1: bytes.insert(at, bytes.substr(random() % bytes.size(), 16)); break;
        case 2: bytes.replace(at, 4, u4(0xFFFF'FFFF)); break;
        case 3: bytes[at] = static_cast<char>(random() % 12); break;
        default: bytes[at] = static_cast<char>(random());
      }
    }
    try {
      ASSERT_EQ(graph_fault(load(bytes).graph), "") << "round " << round;
      ++accepted;
    } catch (const BadInput&) {
      ++refused;
    }
  }
  EXPECT_GT(accepted, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace g1
