// Small objects in allocation order: a forest of `size` trees, slowly replaced.
#include "workloads/tree.h"
#include "workloads/yardstick.h"

namespace g1 {
namespace yardstick {
namespace {

struct Forest : State {
  Field<RefArray<Tree>> trees;
  static constexpr References references{&State::escaped, &Forest::trees};
};

class Trees : public Program<Forest> {
 public:
  using Program::Program;

  void build(std::size_t size) {
    m.store(self, &Forest::trees, m.make_array<Field<Tree>>(size));
    worker.repeat(size, [&](std::size_t i) { plant(i, i); });
  }

  void step(std::uint64_t op) {
    const Ref<Tree> scratch = grow(m, 10, static_cast<std::uint32_t>(op));
    escape(scratch);
    fold(total(m, scratch));
    if (op % 16 == 0) {
      const std::size_t slot = below(forest()->size());
      plant(slot, slot + op);
    }
  }

  void audit() {
    worker.repeat(forest()->size(), [&](std::size_t i) { fold(total(m, m.load(forest(), i))); });
  }

 private:
  [[nodiscard]] Ref<RefArray<Tree>> forest() const { return m.load(self, &Forest::trees); }

  void plant(std::size_t slot, std::uint64_t tag) {
    const Ref<Tree> tree = grow(m, 12, static_cast<std::uint32_t>(tag));
    m.store(forest(), slot, tree);
  }
};

}  // namespace
}  // namespace yardstick

std::uint64_t run_trees(Heap& heap, const Parameters& parameters, Progress& progress) {
  return yardstick::run<yardstick::Trees>(heap, parameters, progress);
}

}  // namespace g1
