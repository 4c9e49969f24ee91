// No locality: a random graph of `size` vertices, one replaced per step.
#include "workloads/yardstick.h"

namespace g1 {
namespace yardstick {
namespace {

struct Vertex : Object {
  std::uint64_t id;
  Field<Vertex> a, b;
  Field<Bytes> label;
  static constexpr References references{&Vertex::a, &Vertex::b, &Vertex::label};
};

struct Directory : State {
  Field<RefArray<Vertex>> vertices;
  static constexpr References references{&State::escaped, &Directory::vertices};
};

class Graph : public Program<Directory> {
 public:
  using Program::Program;

  void build(std::size_t size) {
    m.store(self, &Directory::vertices, m.make_array<Field<Vertex>>(size));
    worker.repeat(size, [&](std::size_t i) { add_vertex(i, i); });
    worker.repeat(size, [&](std::size_t i) { wire(at(i)); });
  }

  void step(std::uint64_t op) {
    escape(stamped(1000, op));
    const std::size_t slot = below(size());
    const Ref<Vertex> gone = at(slot);
    fold(m.load(gone, &Vertex::a)->id);
    m.store(gone, &Vertex::b, nullptr);
    m.store(gone, &Vertex::a, nullptr);
    m.store(gone, &Vertex::label, nullptr);
    wire(add_vertex(slot, size() + op));
  }

  void audit() {
    worker.repeat(size(), [&](std::size_t i) {
      const Ref<Vertex> vertex = at(i);
      fold(vertex->id + m.load(vertex, &Vertex::a)->id + (3 * m.load(vertex, &Vertex::b)->id) +
           stamp_of(m.load(vertex, &Vertex::label)));
    });
  }

 private:
  [[nodiscard]] Ref<RefArray<Vertex>> vertices() const { return m.load(self, &Directory::vertices); }
  [[nodiscard]] std::size_t size() const { return vertices()->size(); }
  [[nodiscard]] Ref<Vertex> at(std::size_t slot) const { return m.load(vertices(), slot); }

  Ref<Vertex> add_vertex(std::size_t slot, std::uint64_t id) {
    const Ref<Vertex> vertex = m.make<Vertex>(Initial{&Vertex::label, stamped(20, id)});
    vertex->id = id;
    m.store(vertices(), slot, vertex);
    return vertex;
  }

  void wire(Ref<Vertex> vertex) {
    m.store(vertex, &Vertex::a, at(below(size())));
    m.store(vertex, &Vertex::b, at(below(size())));
  }
};

}  // namespace
}  // namespace yardstick

std::uint64_t run_graph(Heap& heap, const Parameters& parameters, Progress& progress) {
  return yardstick::run<yardstick::Graph>(heap, parameters, progress);
}

}  // namespace g1
