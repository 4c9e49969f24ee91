// Humongous churn: arrays of 0.5 to 2.5 MB. Most die at once, and `size` are kept, some briefly and some for long.
#include "workloads/yardstick.h"

namespace g1 {
namespace yardstick {
namespace {

struct Shelf : State {
  Field<RefArray<Bytes>> kept;
  Field<RefArray<Bytes>> notes;  // humongous too, but it holds references, so only marking can free it
  static constexpr References references{&State::escaped, &Shelf::kept, &Shelf::notes};
};

class Blobs : public Program<Shelf> {
 public:
  using Program::Program;

  void build(std::size_t size) {
    m.store(self, &Shelf::kept, m.make_array<Field<Bytes>>(size));
    worker.repeat(size, [&](std::size_t i) { keep(i, i); });
    renew_notes();
  }

  void step(std::uint64_t op) {
    if (op % 4 == 0) {
      // The lower a slot, the sooner its blob is replaced.
      const std::size_t slot = below(1 + below(kept()->size()));
      fold(weigh(m.load(kept(), slot)));
      keep(slot, op);
    } else {
      const Ref<Bytes> scratch = blob(op);
      escape(scratch);
      fold(weigh(scratch));
    }
    const Ref<Bytes> note = stamped(100, op);
    m.store(notes(), below(notes()->size()), note);
    if (op % 64 == 63) renew_notes();
  }

  void audit() {
    worker.repeat(kept()->size(), [&](std::size_t i) { fold(weigh(m.load(kept(), i))); });
    worker.repeat(notes()->size(), [&](std::size_t i) {
      if (const Ref<Bytes> note = m.load(notes(), i)) fold(i + stamp_of(note));
    });
  }

 private:
  static constexpr std::size_t least_bytes = 512 * kb;
  static constexpr std::size_t page_bytes = 4 * kb;

  [[nodiscard]] Ref<RefArray<Bytes>> kept() const { return m.load(self, &Shelf::kept); }
  [[nodiscard]] Ref<RefArray<Bytes>> notes() const { return m.load(self, &Shelf::notes); }

  /// Writes to every page, so that no runtime gets away with memory that it never touches.
  Ref<Bytes> blob(std::uint64_t stamp) {
    const std::size_t length = least_bytes + below(least_bytes << below(3));
    const Ref<Bytes> bytes = m.make_array<std::uint8_t>(length);
    for (std::size_t at = 0; at < length; at += page_bytes) bytes[at] = static_cast<std::uint8_t>(stamp++);
    return bytes;
  }

  static std::uint64_t weigh(Ref<Bytes> bytes) {
    std::uint64_t weight = bytes->size();
    for (std::size_t at = 0; at < bytes->size(); at += page_bytes) weight += bytes[at];
    return weight;
  }

  void keep(std::size_t slot, std::uint64_t stamp) {
    const Ref<Bytes> fresh = blob(stamp);
    m.store(kept(), slot, fresh);
  }

  void renew_notes() { m.store(self, &Shelf::notes, m.make_array<Field<Bytes>>(least_bytes / 4)); }
};

}  // namespace
}  // namespace yardstick

std::uint64_t run_blobs(Heap& heap, const Parameters& parameters, Progress& progress) {
  return yardstick::run<yardstick::Blobs>(heap, parameters, progress);
}

}  // namespace g1
