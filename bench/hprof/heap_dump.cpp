#include "bench/hprof/heap_dump.h"

#include <fmt/core.h>

#include <new>
#include <string_view>

#include "bench/hprof/segment_reader.h"
#include "regions/errors.h"

namespace g1::hprof {
namespace {

using namespace std::string_view_literals;

constexpr std::uint8_t whole_heap_record = 0x0C;
constexpr std::uint8_t heap_segment_record = 0x1C;
constexpr std::uint8_t heap_end_record = 0x2C;

/// Returns the size of an id.
std::size_t read_file_header(DumpStream& stream) {
  constexpr std::string_view current = "JAVA PROFILE 1.0.2\0"sv;
  constexpr std::string_view unsegmented = "JAVA PROFILE 1.0.1\0"sv;
  const std::string_view start = stream.peek(current.size());
  if (!current.starts_with(start) && start != unsegmented) {
    std::string_view cause = "not a heap dump: it does not start with \"JAVA PROFILE\"";
    if (start.starts_with("FLR\0"sv)) cause = "a Flight Recorder file, not a heap dump";
    if (start.starts_with("JAVA PROFILE")) cause = "its HPROF version is not 1.0.1 or 1.0.2";
    throw BadInput{fmt::format("{}; `jcmd PID GC.heap_dump FILE` makes a dump that can be read", cause)};
  }
  if (start.empty()) throw BadInput{"it is empty"};
  stream.skip(current.size());
  const auto id_bytes = stream.read<std::uint32_t>();
  if (id_bytes != 4 && id_bytes != 8)
    throw BadInput{fmt::format("corrupt: its ids have {} bytes, not 4 or 8", id_bytes)};
  stream.skip(sizeof(std::uint64_t));  // the time
  return id_bytes;
}

/// Reads to the end of the file, where gzip has its last checksum.
void read_records(DumpStream& stream, SegmentReader& segments) {
  bool begun = false;
  bool ended = false;
  while (!stream.peek(1).empty()) {
    const auto tag = stream.read<std::uint8_t>();
    stream.skip(sizeof(std::uint32_t));  // the time
    const auto bytes = stream.read<std::uint32_t>();
    if (tag == whole_heap_record || tag == heap_segment_record) {
      if (ended) throw BadInput{"it holds more than one heap"};
      begun = true;
      segments.read_segment(bytes);
    } else {
      stream.skip(bytes);
    }
    if (tag == whole_heap_record || tag == heap_end_record) ended = true;
  }
  if (!begun) throw BadInput{"cut off, or a profile without a heap: it has no heap data"};
  if (!ended) throw BadInput{fmt::format("cut off: the heap has no end record after {} bytes", stream.position())};
}

UnlinkedHeap read_objects(DumpStream& stream) {
  // HotSpot writes classes first. Otherwise a second pass knows them all, so no instance's contents need be held.
  ClassTable classes;
  for (bool second_pass = false;; second_pass = true) {
    SegmentReader segments{stream, read_file_header(stream), classes};
    read_records(stream, segments);
    const std::optional<Id> missing = segments.missing_class();
    if (!missing) return segments.take_heap();
    if (second_pass || !classes.instance_fields(*missing)) {
      throw BadInput{fmt::format("corrupt: class {:#x} has instances, but it or a superclass is missing", *missing)};
    }
    if (!stream.rewind()) throw BadInput{"instances come before their classes, so it must be a file and not a pipe"};
  }
}

}  // namespace
}  // namespace g1::hprof

namespace g1 {

HeapDump read_heap_dump(const std::filesystem::path& path) {
  try {
    hprof::DumpStream stream{path};
    HeapDump dump = hprof::link(hprof::read_objects(stream));
    if (dump.graph.objects.empty()) throw BadInput{"its heap has no objects"};
    dump.file_bytes = stream.position();
    return dump;
  } catch (const BadInput& error) {
    throw BadInput{fmt::format("{}: {}", path.string(), error.what())};
  } catch (const std::bad_alloc&) {
    throw BadInput{fmt::format("{}: its objects and references do not fit in memory", path.string())};
  }
}

}  // namespace g1
