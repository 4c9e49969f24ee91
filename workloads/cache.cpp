// Old-to-old stores all over the heap: an LRU cache of `size` entries.
#include "workloads/yardstick.h"

namespace g1 {
namespace yardstick {
namespace {

struct Entry : Object {
  std::uint64_t key;
  Field<Entry> chain, older, newer;
  Field<Bytes> value;
  static constexpr References references{&Entry::chain, &Entry::older, &Entry::newer, &Entry::value};
};

struct Table : State {
  Field<RefArray<Entry>> buckets;
  Field<Entry> ends;  // of the circular list of entries, in the order of their use
  static constexpr References references{&State::escaped, &Table::buckets, &Table::ends};
};

class Cache : public Program<Table> {
 public:
  using Program::Program;

  void build(std::size_t size) {
    m.store(self, &Table::buckets, m.make_array<Field<Entry>>(size));
    m.store(self, &Table::ends, m.make<Entry>());
    m.store(ends(), &Entry::newer, ends());
    m.store(ends(), &Entry::older, ends());
    worker.repeat(size, [&](std::uint64_t key) { insert(key); });
  }

  void step(std::uint64_t op) {
    escape(stamped(500, op));
    const std::uint64_t key = below(buckets()->size() + (buckets()->size() / 2));
    Ref<Entry> entry = m.load(buckets(), bucket(key));
    while (entry && entry->key != key) entry = m.load(entry, &Entry::chain);
    if (!entry) {
      evict(newer(ends()));
      insert(key);
    } else {
      unlink(entry);
      link(entry);
      fold(stamp_of(m.load(entry, &Entry::value)));
    }
  }

  void audit() {
    for (Root<Entry> entry{m, newer(ends())}; ends() != entry; entry = newer(entry)) {
      fold(entry->key + stamp_of(m.load(entry, &Entry::value)));
      worker.checkpoint();
    }
  }

 private:
  [[nodiscard]] Ref<RefArray<Entry>> buckets() const { return m.load(self, &Table::buckets); }
  [[nodiscard]] Ref<Entry> ends() const { return m.load(self, &Table::ends); }
  [[nodiscard]] Ref<Entry> older(Ref<Entry> entry) const { return m.load(entry, &Entry::older); }
  [[nodiscard]] Ref<Entry> newer(Ref<Entry> entry) const { return m.load(entry, &Entry::newer); }

  [[nodiscard]] std::size_t bucket(std::uint64_t key) const {
    return (((key * 0x9E37'79B9'7F4A'7C15) >> 32U) * buckets()->size()) >> 32U;
  }

  void link(Ref<Entry> entry) {
    const Ref<Entry> list = ends();
    m.store(entry, &Entry::older, older(list));
    m.store(entry, &Entry::newer, list);
    m.store(older(list), &Entry::newer, entry);
    m.store(list, &Entry::older, entry);
  }

  void unlink(Ref<Entry> entry) {
    m.store(older(entry), &Entry::newer, newer(entry));
    m.store(newer(entry), &Entry::older, older(entry));
  }

  void insert(std::uint64_t key) {
    const Ref<Entry> entry = m.make<Entry>(Initial{&Entry::value, stamped(32 + below(192), key)});
    const std::size_t index = bucket(key);
    entry->key = key;
    m.store(entry, &Entry::chain, m.load(buckets(), index));
    m.store(buckets(), index, entry);
    link(entry);
  }

  void evict(Ref<Entry> victim) {
    unlink(victim);
    const std::size_t index = bucket(victim->key);
    Ref<Entry> entry = m.load(buckets(), index);
    if (entry == victim) {
      m.store(buckets(), index, m.load(victim, &Entry::chain));
    } else {
      while (m.load(entry, &Entry::chain) != victim) entry = m.load(entry, &Entry::chain);
      m.store(entry, &Entry::chain, m.load(victim, &Entry::chain));
    }
    m.store(victim, &Entry::newer, nullptr);
    m.store(victim, &Entry::older, nullptr);
    m.store(victim, &Entry::chain, nullptr);
  }
};

}  // namespace
}  // namespace yardstick

std::uint64_t run_cache(Heap& heap, const Parameters& parameters, Progress& progress) {
  return yardstick::run<yardstick::Cache>(heap, parameters, progress);
}

}  // namespace g1
