// Random programs run on the heap and on a plain shadow graph, and the two must be equal after every collection.
#include "g1/heap.h"

#include <rapidcheck.h>

#include <deque>
#include <map>
#include <set>

#include "tests/g1/test_heap.h"

namespace g1 {
namespace {

enum class Op : std::uint8_t {
  allocate,
  store,
  load,
  copy,
  drop,
  litter,
  young,
  starve,
  start,
  step,
  advance,
  refine,
  full
};

/// Any operands are valid: each is taken modulo its range, so that a program can shrink freely.
struct Command {
  Op op;
  std::size_t a, b, c;
};

std::ostream& operator<<(std::ostream& out, const Command& command) {
  return out << "{Op{" << int{raw(command.op)} << "}, " << command.a << ", " << command.b << ", " << command.c << "}";
}

enum class Kind : std::uint8_t { node, references, words };

struct Shadow {
  Kind kind;
  std::size_t length;  // in slots or words
  std::map<std::size_t, const Shadow*> edges{};
  std::uint32_t id = 0;
};

using Objects = RefArray<Object>;
using Words = Array<std::uint32_t>;

class Interpreter {
 public:
  explicit Interpreter(const std::string& flags) : t_{"-Xms48m -Xmx48m -XX:G1HeapWastePercent=0 " + flags} {
    while (roots_.size() < root_count) roots_.emplace_back(t_.heap);
  }

  void run(const Command& command) {
    const auto [op, a, b, c] = command;
    const std::size_t first = a % root_count;
    const std::size_t second = b % root_count;
    if (op == Op::allocate) allocate(first, b, c);
    if (op == Op::store) store(first, c, second);
    if (op == Op::load) load(first, c, second);
    if (op == Op::copy) copy(first, second, c);
    if (op == Op::drop) set_root(first, nullptr, nullptr);
    if (op == Op::litter) m_.make_array<std::uint8_t>(450 * kb, Generation::old);
    if (op < Op::young) return;
    collect(op, a);
    compare();
  }

  /// Takes the cycle and its mixed pauses to their end.
  void finish() {
    t_.finish_cycle();
    t_.run_mixed_phase();
    compare();
  }

 private:
  static constexpr std::size_t root_count = 6;

  void set_root(std::size_t root, Ref<Object> object, const Shadow* shadow) {
    roots_[root] = object;
    shadow_roots_.at(root) = shadow != nullptr ? &shadows_[shadow->id] : nullptr;
  }

  /// One of a few slots, so that commands meet, but spread over all of a long array.
  static std::size_t slot_of(const Shadow& shadow, std::size_t choice) { return choice % 4 * (shadow.length - 1) / 3; }

  static const Shadow* edge_of(const Shadow& shadow, std::size_t slot) {
    const auto edge = shadow.edges.find(slot);
    return edge == shadow.edges.end() ? nullptr : edge->second;
  }

  [[nodiscard]] bool has_slots(std::size_t root) const {
    return shadow_roots_.at(root) != nullptr && shadow_roots_.at(root)->kind != Kind::words;
  }

  [[nodiscard]] Ref<Object> read(Ref<Object> object, Kind kind, std::size_t slot) const {
    if (kind == Kind::references) return m_.load(object.as<Objects>(), slot);
    return slot == 0 ? Ref<Object>{m_.load(object.as<Node>(), &Node::next)} : m_.load(object.as<Node>(), &Node::other);
  }

  /// The new object takes the root's place, and holds what was there if it can.
  void allocate(std::size_t root, std::size_t shape, std::size_t choice) {
    // From a few bytes, past the length at which arrays are sliced or zeroed in steps, to one and two humongous
    // regions.
    static constexpr std::array<std::size_t, 8> lengths{1, 4, 4, 300, 3000, 40'000, 140'000, 270'000};
    const auto kind = static_cast<Kind>(shape % 3);
    const std::size_t length = kind == Kind::node ? 2 : lengths.at(shape / 3 % lengths.size());
    const Generation generation = choice / 4 % 2 == 0 ? Generation::young : Generation::old;
    const auto id = static_cast<std::uint32_t>(shadows_.size());
    Ref<Object> object;
    if (kind == Kind::node) object = t_.node(id, generation);
    if (kind == Kind::references) object = m_.make_array<Field<Object>>(length, generation);
    if (kind == Kind::words) {
      object = m_.make_array<std::uint32_t>(length, generation);
      object.as<Words>()[length - 1] = id;
    }
    const std::size_t spare = (root + 1) % root_count;
    if (kind != Kind::words) set_root(spare, roots_[root], shadow_roots_.at(root));
    set_root(root, object, &shadows_.emplace_back(Shadow{.kind = kind, .length = length, .id = id}));
    store(root, choice, spare);
  }

  void store(std::size_t holder, std::size_t choice, std::size_t value) {
    if (!has_slots(holder)) return;
    Shadow& shadow = *shadow_roots_.at(holder);
    const std::size_t slot = slot_of(shadow, choice);
    const Ref<Object> object = roots_[holder];
    const Ref<Object> target = roots_[value];
    if (shadow.kind == Kind::references) {
      m_.store(object.as<Objects>(), slot, target);
    } else if (slot == 0) {
      m_.store(object.as<Node>(), &Node::next, target.as<Node>());
    } else {
      m_.exchange(object.as<Node>(), &Node::other, target);
    }
    shadow.edges[slot] = shadow_roots_.at(value);
  }

  void load(std::size_t holder, std::size_t choice, std::size_t root) {
    if (!has_slots(holder)) return;
    const Shadow& shadow = *shadow_roots_.at(holder);
    const std::size_t slot = slot_of(shadow, choice);
    set_root(root, read(roots_[holder], shadow.kind, slot), edge_of(shadow, slot));
  }

  void copy(std::size_t source, std::size_t target, std::size_t choice) {
    const auto is_array = [&](std::size_t root) {
      return has_slots(root) && shadow_roots_.at(root)->kind != Kind::node;
    };
    if (!is_array(source) || !is_array(target)) return;
    const Shadow before = *shadow_roots_.at(source);
    Shadow& after = *shadow_roots_.at(target);
    const std::size_t from = slot_of(before, choice);
    const std::size_t to = slot_of(after, choice / 4);
    const std::size_t count = std::min(before.length - from, after.length - to);
    m_.copy(Ref<Object>{roots_[source]}.as<Objects>(), from, Ref<Object>{roots_[target]}.as<Objects>(), to, count);
    after.edges.erase(after.edges.lower_bound(to), after.edges.lower_bound(to + count));
    for (const auto& [slot, edge] : before.edges) {
      if (slot >= from && slot < from + count) after.edges[slot - from + to] = edge;
    }
  }

  void collect(Op op, std::size_t choice) {
    if (op == Op::young) m_.collect(Collection::young);
    if (op == Op::starve) t_.with_free_regions(choice % 2, [&] { m_.collect(Collection::young); });
    if (op == Op::refine) t_.refine();
    if (op == Op::full) m_.collect(Collection::full);
    if (op == Op::start && !held_) t_.start_cycle(held_.emplace(Breakpoint::before_root_regions));
    if (!held_) return;
    if (op == Op::step && held_ == Breakpoint::before_marking && !t_.gc.cycle.aborted()) {
      t_.gc.cycle.step_marking(1 + (choice % 8));
    }
    if (op != Op::advance) return;
    if (held_ == Breakpoint::before_clearing || t_.gc.cycle.aborted()) {
      t_.finish_cycle();
      held_.reset();
    } else {
      t_.run_to(held_.emplace(static_cast<Breakpoint>(raw(*held_) + 1)));
    }
  }

  /// The reachable objects and their shadows correspond one to one, with equal contents and edges.
  void compare() {
    places_.clear();
    for (std::size_t root = 0; root < root_count; ++root) compare(roots_[root], shadow_roots_.at(root));
    std::set<const Object*> distinct;
    for (const auto& [shadow, place] : places_) distinct.insert(place);
    RC_ASSERT(distinct.size() == places_.size());
  }

  void compare(Ref<Object> object, const Shadow* shadow) {
    RC_ASSERT((object == nullptr) == (shadow == nullptr));
    if (shadow == nullptr) return;
    const auto [known, is_new] = places_.emplace(shadow, object.get());
    RC_ASSERT(known->second == object.get());
    if (!is_new) return;
    if (shadow->kind == Kind::node) {
      RC_ASSERT(object.as<Node>()->value == shadow->id);
    } else {
      RC_ASSERT(object.as<Words>()->size() == shadow->length);
    }
    if (shadow->kind == Kind::words) {
      RC_ASSERT(object.as<Words>()[shadow->length - 1] == shadow->id);
      return;
    }
    for (const auto& [slot, edge] : shadow->edges) compare(read(object, shadow->kind, slot), edge);
    for (std::size_t slot = 0; slot < shadow->length; slot += 1 + (shadow->length / 512)) {
      if (read(object, shadow->kind, slot)) RC_ASSERT(shadow->edges.contains(slot));
    }
  }

  TestHeap t_;
  Mutator& m_ = t_.m;
  std::deque<Global<Object>> roots_;
  std::array<Shadow*, root_count> shadow_roots_{};
  std::deque<Shadow> shadows_;
  std::map<const Shadow*, const Object*> places_;
  std::optional<Breakpoint> held_;
};

rc::Gen<Command> any_command() {
  using enum Op;
  const auto op = rc::gen::weightedElement<Op>({{24, allocate},
                                                {16, store},
                                                {8, load},
                                                {6, copy},
                                                {4, drop},
                                                {6, litter},
                                                {8, young},
                                                {2, starve},
                                                {3, start},
                                                {5, step},
                                                {12, advance},
                                                {4, refine},
                                                {1, full}});
  const auto operand = rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, 48));
  return rc::gen::construct<Command>(op, operand, operand, operand);
}

TEST(Heap, EqualsAShadowGraphAfterEveryCollectionOfARandomProgram) {
  EXPECT_TRUE(rc::check([] {
    const std::string flags = *rc::gen::element<std::string>(
        "-XX:MaxTenuringThreshold=0", "-XX:MaxTenuringThreshold=1 -XX:ObjectAlignmentInBytes=16",
        "-XX:MarkStackSize=1 -XX:G1SATBBufferSize=1 -XX:G1UpdateBufferSize=1", "-XX:ParallelGCThreads=1");
    const auto program = *rc::gen::scale(8.0, rc::gen::container<std::vector<Command>>(any_command()));
    Interpreter interpreter{flags};
    for (const Command& command : program) interpreter.run(command);
    interpreter.finish();
  }));
}

}  // namespace
}  // namespace g1
