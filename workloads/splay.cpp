// High survival with constant relinking: a splay tree of `size` keys with payloads.
#include "workloads/tree.h"
#include "workloads/yardstick.h"

namespace g1 {
namespace yardstick {
namespace {

struct Node : Object {
  std::uint64_t key;
  Field<Node> left, right;
  Field<Tree> payload;
  static constexpr References references{&Node::left, &Node::right, &Node::payload};
};

struct Top : State {
  Field<Node> root;
  static constexpr References references{&State::escaped, &Top::root};
};

class Splay : public Program<Top> {
 public:
  using Program::Program;

  void build(std::size_t size) {
    worker.repeat(size, [&](std::size_t) { insert(); });
  }

  void step(std::uint64_t op) {
    escape(stamped(2000, op));
    insert();
    remove_near(next() >> 1U);
  }

  void audit() {
    while (root()) {
      remove_near(0);
      worker.checkpoint();
    }
  }

 private:
  using Side = Field<Node> Node::*;
  static constexpr Side left = &Node::left;
  static constexpr Side right = &Node::right;
  static constexpr std::uint64_t largest_key = ~0ULL >> 1U;

  [[nodiscard]] Ref<Node> root() const { return m.load(self, &Top::root); }

  /// One step down towards `key`, which lies on side `Near`. `tail` collects the nodes that are left behind.
  /// Returns false at the bottom.
  template <Side Near, Side Far>
  bool descend(Ref<Node>& top, Ref<Node>& tail, std::uint64_t key) {
    if (const Ref<Node> child = m.load(top, Near); child && (Near == left ? key < child->key : key > child->key)) {
      m.store(top, Near, m.load(child, Far));
      m.store(child, Far, top);
      top = child;
    }
    if (!m.load(top, Near)) return false;
    m.store(tail, Near, top);
    tail = top;
    top = m.load(top, Near);
    return true;
  }

  /// Top-down splay: returns the new top, which holds `key` or a neighbour of it.
  Ref<Node> splay(Ref<Node> start, std::uint64_t key) {
    const Root<Node> held{m, start};
    const Ref<Node> frame = m.make<Node>();
    escape(frame);
    Ref<Node> top = held;
    Ref<Node> less = frame;
    Ref<Node> more = frame;
    while (key != top->key) {
      if (!(key < top->key ? descend<left, right>(top, more, key) : descend<right, left>(top, less, key))) break;
    }
    m.store(less, right, m.load(top, left));
    m.store(more, left, m.load(top, right));
    m.store(top, left, m.load(frame, right));
    m.store(top, right, m.load(frame, left));
    return top;
  }

  void insert() {
    const std::uint64_t key = next() >> 1U;
    const Root<Node> node{m, m.make<Node>(Initial{&Node::payload, grow(m, 4, static_cast<std::uint32_t>(key))})};
    node->key = key;
    if (root()) {
      const Ref<Node> top = splay(root(), key);
      const Side near = key < top->key ? left : right;
      m.store(node, near, m.load(top, near));
      m.store(node, near == left ? right : left, top);
      m.store(top, near, nullptr);
    }
    m.store(self, &Top::root, node);
  }

  void remove_near(std::uint64_t key) {
    const Root<Node> gone{m, splay(root(), key)};
    fold(gone->key + total(m, m.load(gone, &Node::payload)));
    if (!m.load(gone, left)) {
      m.store(self, &Top::root, m.load(gone, right));
    } else {
      m.store(self, &Top::root, splay(m.load(gone, left), largest_key));
      m.store(root(), right, m.load(gone, right));
    }
    m.store(gone, right, nullptr);
    m.store(gone, left, nullptr);
  }
};

}  // namespace
}  // namespace yardstick

std::uint64_t run_splay(Heap& heap, const Parameters& parameters, Progress& progress) {
  return yardstick::run<yardstick::Splay>(heap, parameters, progress);
}

}  // namespace g1
