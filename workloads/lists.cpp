// Depth with no breadth: `size` cells in four linked lists, while a fifth grows to replace one of them.
#include "workloads/yardstick.h"

namespace g1 {
namespace yardstick {
namespace {

struct ListCell : Object {
  std::uint64_t value;
  Field<ListCell> rest;
  static constexpr References references{&ListCell::rest};
};

struct Heads : State {
  Field<RefArray<ListCell>> lists;
  Field<ListCell> growing;
  std::uint32_t length, grown;
  static constexpr References references{&State::escaped, &Heads::lists, &Heads::growing};
};

class Lists : public Program<Heads> {
 public:
  using Program::Program;

  void build(std::size_t size) {
    self->length = static_cast<std::uint32_t>(ceil_div(size, list_count));
    m.store(self, &Heads::lists, m.make_array<Field<ListCell>>(list_count));
    for (std::size_t slot = 0; slot < list_count; ++slot) {
      worker.repeat(self->length, [&](std::size_t) { prepend(); });
      install(slot);
    }
  }

  void step(std::uint64_t op) {
    escape(stamped(100, op));
    prepend();
    if (self->grown < self->length) return;
    const std::size_t slot = below(list_count);
    walk(m.load(lists(), slot));
    install(slot);
  }

  void audit() {
    for (std::size_t slot = 0; slot < list_count; ++slot) walk(m.load(lists(), slot));
    walk(growing());
  }

 private:
  static constexpr std::size_t list_count = 4;

  [[nodiscard]] Ref<RefArray<ListCell>> lists() const { return m.load(self, &Heads::lists); }
  [[nodiscard]] Ref<ListCell> growing() const { return m.load(self, &Heads::growing); }

  void prepend() {
    const Ref<ListCell> cell = m.make<ListCell>();
    cell->value = next();
    m.store(cell, &ListCell::rest, growing());
    m.store(self, &Heads::growing, cell);
    ++self->grown;
  }

  void install(std::size_t slot) {
    m.store(lists(), slot, growing());
    m.store(self, &Heads::growing, nullptr);
    self->grown = 0;
  }

  /// Safepoint.
  void walk(Ref<ListCell> head) {
    constexpr int cells_between_polls = 1024;
    for (Root<ListCell> reached{m, head}; reached; worker.checkpoint()) {
      Ref<ListCell> cell = reached;
      for (int i = 0; cell && i < cells_between_polls; ++i, cell = m.load(cell, &ListCell::rest)) fold(cell->value);
      reached = cell;
    }
  }
};

}  // namespace
}  // namespace yardstick

std::uint64_t run_lists(Heap& heap, const Parameters& parameters, Progress& progress) {
  return yardstick::run<yardstick::Lists>(heap, parameters, progress);
}

}  // namespace g1
