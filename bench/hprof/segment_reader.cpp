#include "bench/hprof/segment_reader.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "regions/errors.h"

namespace g1::hprof {
namespace {

enum class EntryTag : std::uint8_t {
  jni_global_root = 0x01,
  jni_local_root = 0x02,
  java_frame_root = 0x03,
  native_stack_root = 0x04,
  system_class_root = 0x05,
  thread_block_root = 0x06,
  monitor_root = 0x07,
  thread_root = 0x08,
  class_dump = 0x20,
  instance = 0x21,
  reference_array = 0x22,
  primitive_array = 0x23,
  unknown_root = 0xFF,
};

constexpr std::uint8_t reference_value = 2;
/// Of the numbers that name a thread, a frame or a stack trace.
constexpr std::size_t serial_bytes = 4;

/// The types before it are the primitive arrays, by the logarithm of their element size.
constexpr std::uint32_t reference_array_type = 4;

static_assert(ClassTable::max_field_bytes <= DumpStream::max_take);
// A class gives one type to its instances and one to itself.
static_assert(2 * ClassTable::max_classes < (1U << type_id_bits) / 2);

}  // namespace

SegmentReader::SegmentReader(DumpStream& stream, std::size_t id_bytes, ClassTable& classes)
    : stream_{stream}, id_bytes_{id_bytes}, classes_{classes} {
  for (const std::size_t bytes : {1, 2, 4, 8}) add_type(Type::array(TypeKind::primitive_array, bytes));
  add_type(Type::array(TypeKind::reference_array, sizeof(Slot)));
}

void SegmentReader::read_segment(std::uint32_t bytes) {
  segment_end_ = stream_.position() + bytes;
  while (stream_.position() < segment_end_) {
    entry_start_ = stream_.position();
    read_entry();
    expect_in_segment(0);
  }
}

void SegmentReader::read_entry() {
  const auto tag = stream_.read<std::uint8_t>();
  switch (EntryTag{tag}) {
    case EntryTag::unknown_root:
    case EntryTag::system_class_root:
    case EntryTag::monitor_root: read_root(0); break;
    case EntryTag::jni_global_root: read_root(id_bytes_); break;
    case EntryTag::native_stack_root:
    case EntryTag::thread_block_root: read_root(serial_bytes); break;
    case EntryTag::jni_local_root:
    case EntryTag::java_frame_root:
    case EntryTag::thread_root: read_root(2 * serial_bytes); break;
    case EntryTag::class_dump: read_class(); break;
    case EntryTag::instance: read_instance(); break;
    case EntryTag::reference_array: read_reference_array(); break;
    case EntryTag::primitive_array: read_primitive_array(); break;
    // An entry has no length, so it cannot be skipped.
    default: corrupt(fmt::format("has the unknown tag {:#04x}", tag));
  }
}

void SegmentReader::read_root(std::size_t trailing_bytes) {
  heap_.roots.push_back(read_id());
  stream_.skip(trailing_bytes);
}

void SegmentReader::read_class() {
  const Id id = read_id();
  stream_.skip(serial_bytes);
  const Id super = read_id();
  std::vector<Id> references{super, read_id(), read_id(), read_id()};  // then its loader, signers and protection domain
  stream_.skip(2 * id_bytes_ + sizeof(std::uint32_t));                 // two reserved ids, and the size of an instance

  // Constants are named by an index, and static fields by a string's id.
  std::size_t static_bytes = 0;
  for (const std::size_t name_bytes : {sizeof(std::uint16_t), id_bytes_}) {
    for (auto left = stream_.read<std::uint16_t>(); left > 0; --left) {
      stream_.skip(name_bytes);
      if (const auto value_type = stream_.read<std::uint8_t>(); value_type == reference_value) {
        references.push_back(read_id());
      } else {
        static_bytes += primitive_bytes(value_type);
        stream_.skip(primitive_bytes(value_type));
      }
    }
  }
  classes_.add(id, super, read_declared_fields());

  if (!class_objects_.insert(id).second) return;
  add_object(id, {add_type(instance_type(references.size(), static_bytes)), 0});
  heap_.slots.insert(heap_.slots.end(), references.begin(), references.end());
  // An instance has no slot for its class, so every class is a root, as in a JVM that does not unload classes.
  heap_.roots.push_back(id);
}

Fields SegmentReader::read_declared_fields() {
  Fields fields;
  for (auto left = stream_.read<std::uint16_t>(); left > 0; --left) {
    stream_.skip(id_bytes_);
    if (const auto value_type = stream_.read<std::uint8_t>(); value_type == reference_value) {
      fields.reference_offsets.push_back(fields.dumped_bytes);
      fields.dumped_bytes += static_cast<std::uint32_t>(id_bytes_);
    } else {
      fields.primitive_bytes += primitive_bytes(value_type);
      fields.dumped_bytes += primitive_bytes(value_type);
    }
  }
  return fields;
}

void SegmentReader::read_instance() {
  const Id id = read_id();
  stream_.skip(serial_bytes);
  const Id class_id = read_id();
  const auto bytes = stream_.read<std::uint32_t>();
  expect_in_segment(bytes);
  const InstanceLayout* const layout = layout_of(class_id);
  if (!layout) {
    stream_.skip(bytes);
    return;
  }
  if (bytes != layout->fields.dumped_bytes) {
    corrupt(fmt::format("is an instance with {} bytes of fields, but its class has {}", bytes,
                        layout->fields.dumped_bytes));
  }
  add_object(id, {layout->type, 0});
  const char* const values = stream_.take(bytes);
  for (const std::uint32_t offset : layout->fields.reference_offsets) heap_.slots.push_back(id_at(values + offset));
}

void SegmentReader::read_reference_array() {
  const Id id = read_id();
  const std::uint32_t length = read_array_length();
  stream_.skip(id_bytes_);  // its class
  expect_in_segment(std::uint64_t{length} * id_bytes_);
  add_object(id, {reference_array_type, length});
  // The segment's length may be false too, so memory is taken only for elements that have arrived.
  for (std::uint32_t i = 0; i < length; ++i) heap_.slots.push_back(read_id());
}

void SegmentReader::read_primitive_array() {
  const Id id = read_id();
  const std::uint32_t length = read_array_length();
  const std::uint64_t element_bytes = primitive_bytes(stream_.read<std::uint8_t>());
  expect_in_segment(length * element_bytes);
  add_object(id, {static_cast<std::uint32_t>(std::countr_zero(element_bytes)), length});
  stream_.skip(length * element_bytes);
}

const SegmentReader::InstanceLayout* SegmentReader::layout_of(Id class_id) {
  if (missing_class_) return nullptr;
  if (const auto known = layouts_.find(class_id); known != layouts_.end()) return &known->second;
  std::optional<Fields> fields = classes_.instance_fields(class_id);
  if (!fields) {
    missing_class_ = class_id;
    return nullptr;
  }
  const std::uint32_t type = add_type(instance_type(fields->reference_offsets.size(), fields->primitive_bytes));
  return &layouts_.emplace(class_id, InstanceLayout{type, std::move(*fields)}).first->second;
}

std::uint32_t SegmentReader::add_type(const Type& type) {
  heap_.types.push_back(type);
  return static_cast<std::uint32_t>(heap_.types.size() - 1);
}

void SegmentReader::add_object(Id id, ObjectGraph::Node object) {
  if (heap_.ids.size() == ObjectGraph::null) {
    throw BadInput{fmt::format("it has more than {} objects, the limit", ObjectGraph::null)};
  }
  heap_.ids.push_back(id);
  heap_.objects.push_back(object);
}

std::uint32_t SegmentReader::read_array_length() {
  stream_.skip(serial_bytes);
  const auto length = stream_.read<std::uint32_t>();
  if (!std::in_range<std::int32_t>(length)) corrupt(fmt::format("has {} elements, more than a Java array can", length));
  return length;
}

std::uint32_t SegmentReader::primitive_bytes(std::uint8_t value_type) const {
  // 4 to 7 are boolean, char, float and double; 8 to 11 are byte, short, int and long.
  if (value_type < 4 || value_type > 11) corrupt(fmt::format("has the unknown primitive type {}", value_type));
  return 1U << (value_type % 4U);
}

void SegmentReader::expect_in_segment(std::uint64_t bytes) const {
  if (stream_.position() + bytes > segment_end_) corrupt("runs past the end of its segment");
}

void SegmentReader::corrupt(std::string_view cause) const {
  throw BadInput{fmt::format("corrupt: the heap entry at byte {} {}", entry_start_, cause)};
}

}  // namespace g1::hprof
