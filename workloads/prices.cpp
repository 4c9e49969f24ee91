// Everything dies young: immutable decimal arithmetic over `size` prices.
#include "workloads/yardstick.h"

namespace g1 {
namespace yardstick {
namespace {

using Digits = Array<std::uint32_t>;

struct Decimal : Object {
  Field<Digits> digits;
  std::int32_t scale;
  static constexpr References references{&Decimal::digits};
};

struct PriceList : State {
  Field<RefArray<Decimal>> prices;
  static constexpr References references{&State::escaped, &PriceList::prices};
};

class Prices : public Program<PriceList> {
 public:
  using Program::Program;

  void build(std::size_t size) {
    m.store(self, &PriceList::prices, m.make_array<Field<Decimal>>(size));
    worker.repeat(size, [&](std::size_t i) {
      const Ref<Decimal> price = decimal(below(100'000));
      m.store(prices(), i, price);
    });
  }

  void step(std::uint64_t /*op*/) {
    const Root<Decimal> mean{m, decimal(below(100'000))};
    Root<Decimal> total{m, decimal(0)};
    const Root<RefArray<Decimal>> list{m, prices()};
    for (std::size_t i = 0, size = list->size(); i < size; ++i) {
      Ref<Decimal> diff = decimal(value(m.load(list, i)) - value(mean));
      diff = decimal(value(diff) * value(diff));
      total = decimal(value(total) + value(diff));
    }
    fold(value(total));
  }

  void audit() {
    worker.repeat(prices()->size(), [&](std::size_t i) { fold(value(m.load(prices(), i))); });
  }

 private:
  [[nodiscard]] Ref<RefArray<Decimal>> prices() const { return m.load(self, &PriceList::prices); }

  Ref<Decimal> decimal(std::uint64_t number) {
    const Ref<Digits> digits = m.make_array<std::uint32_t>(2);
    digits[0] = static_cast<std::uint32_t>(number);
    digits[1] = static_cast<std::uint32_t>(number >> 32U);
    const Ref<Decimal> result = m.make<Decimal>(Initial{&Decimal::digits, digits});
    result->scale = 2;
    escape(result);
    return result;
  }

  [[nodiscard]] std::uint64_t value(Ref<Decimal> number) const {
    const Ref<Digits> digits = m.load(number, &Decimal::digits);
    return digits[0] | (std::uint64_t{digits[1]} << 32U);
  }
};

}  // namespace
}  // namespace yardstick

std::uint64_t run_prices(Heap& heap, const Parameters& parameters, Progress& progress) {
  return yardstick::run<yardstick::Prices>(heap, parameters, progress);
}

}  // namespace g1
