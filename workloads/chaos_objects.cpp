#include "workloads/chaos_objects.h"

#include <string>

#include "regions/random.h"

namespace g1::chaos {
namespace {

std::uint64_t seal_of(const Item& item) { return mix(item.value + mix(item.child_seal + item.length + splitmix_step)); }

std::uint64_t seal_of(const Holder& holder) { return mix(holder.id + splitmix_step); }

/// Calls `visit(index)` for every element of a short array, and for a sample of a long one that includes the last.
template <class Visit>
void for_each_sample(std::size_t length, Visit visit) {
  const std::size_t stride = 1 + (length / 256);
  for (std::size_t end = length; end > 0; end -= std::min(end, stride)) visit(end - 1);
}

}  // namespace

void expect(bool holds, const char* fault) {
  if (!holds) throw VerifyFailed{std::string{"chaos: "} + fault};
}

Ref<Item> make_item(Mutator& m, const ItemPlan& plan, Ref<Item> child) {
  const Root<Item> kept_child{m, child};
  const Root<Item> item{m, m.make<Item>(plan.generation)};
  if (plan.has_rack) {
    const Ref<RefArray<Item>> rack = m.make_array<Field<Item>>(plan.length, plan.generation);
    for_each_sample(plan.length, [&](std::size_t i) { expect(!m.load(rack, i), "a new array is not all null"); });
    m.store(item, &Item::rack, rack);
  } else {
    const Ref<Array<std::uint64_t>> words = m.make_array<std::uint64_t>(plan.length, plan.generation);
    for_each_sample(plan.length, [&](std::size_t i) {
      expect(words[i] == 0, "a new array is not all zeros");
      words[i] = mix(plan.value + i);
    });
    m.store(item, &Item::words, words);
  }
  m.store(item, &Item::child, kept_child);
  item->value = plan.value;
  item->child_seal = kept_child ? kept_child->seal : 0;
  item->length = static_cast<std::uint32_t>(plan.length);
  item->seal = seal_of(*item.get());
  return item;
}

Ref<Holder> make_holder(Mutator& m, std::uint64_t id, Generation generation, Ref<Item> item) {
  const Root<Item> kept{m, item};
  const Ref<Holder> holder = m.make<Holder>(generation);
  holder->id = id;
  holder->seal = seal_of(*holder.get());
  m.store(holder, &Holder::item, kept);
  return holder;
}

Ref<Item> checked(const Mutator& m, Ref<Item> item) {
  expect(item && item->seal == seal_of(*item.get()), "an item's seal is broken");
  const Ref<Item> child = m.load(item, &Item::child);
  expect(item->child_seal == (child ? checked(m, child)->seal : 0), "an item has another's child");
  if (const auto rack = m.load(item, &Item::rack)) {
    expect(rack->size() == item->length, "an item has another's rack");
    return item;
  }
  const auto words = m.load(item, &Item::words);
  expect(words && words->size() == item->length, "an item has another's words");
  for_each_sample(item->length,
                  [&](std::size_t i) { expect(words[i] == mix(item->value + i), "an item's words have changed"); });
  return item;
}

Ref<Holder> checked(Ref<Holder> holder) {
  expect(holder && holder->seal == seal_of(*holder.get()), "a holder's seal is broken");
  return holder;
}

}  // namespace g1::chaos
