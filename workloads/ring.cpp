// Bulk copying from one huge array: the last `size` messages of about 1 KB.
#include "workloads/yardstick.h"

namespace g1 {
namespace yardstick {
namespace {

struct Window : State {
  Field<RefArray<Bytes>> messages;
  static constexpr References references{&State::escaped, &Window::messages};
};

class Ring : public Program<Window> {
 public:
  using Program::Program;

  void build(std::size_t size) {
    m.store(self, &Window::messages, m.make_array<Field<Bytes>>(size));
    worker.repeat(size, [&](std::size_t i) { post(i, i); });
  }

  void step(std::uint64_t op) {
    const std::size_t slot = op % messages()->size();
    fold(stamp_of(m.load(messages(), slot)));
    for (int i = 0; i < 3; ++i) escape(stamped(message_length, op));
    post(slot, next());
  }

  void audit() {
    worker.repeat(messages()->size(), [&](std::size_t i) { fold(stamp_of(m.load(messages(), i))); });
  }

 private:
  static constexpr std::size_t message_length = 1012;

  [[nodiscard]] Ref<RefArray<Bytes>> messages() const { return m.load(self, &Window::messages); }

  void post(std::size_t slot, std::uint64_t stamp) {
    const Ref<Bytes> message = stamped(message_length, stamp);
    m.store(messages(), slot, message);
  }
};

}  // namespace
}  // namespace yardstick

std::uint64_t run_ring(Heap& heap, const Parameters& parameters, Progress& progress) {
  return yardstick::run<yardstick::Ring>(heap, parameters, progress);
}

}  // namespace g1
