#include "regions/bitmap.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <vector>

namespace g1 {
namespace {

RC_GTEST_PROP(Bitmap, EqualsAPlainVectorOfBits, ()) {
  constexpr std::size_t size = 1024;
  const Bitmap bitmap{size};
  std::vector<bool> model(size);
  const auto below = [](std::size_t bound) { return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bound)); };
  for (std::size_t first = below(80); first < size;) {
    const std::size_t count = 1 + below(std::min<std::size_t>(size - first, 200));
    RC_ASSERT((count == 1 ? bitmap.claim<Sharing::alone>(first) : bitmap.claim_run<Sharing::shared>(first, count)));
    RC_ASSERT(!bitmap.claim<Sharing::shared>(first) && !bitmap.claim_run<Sharing::alone>(first, count));
    std::fill_n(model.begin() + static_cast<std::ptrdiff_t>(first), count, true);
    first += count + (below(2) * below(150));
  }
  const std::size_t floor = below(size);
  for (std::size_t bit = floor; bit < size; ++bit) {
    RC_ASSERT(bitmap.test(bit) == model[bit]);
    std::size_t next = floor;
    while (next < bit && !model[next]) ++next;
    RC_ASSERT(bitmap.next_set(floor, bit) == next);
    std::size_t start = bit;
    while (start > floor && model[start - 1]) --start;
    if (model[bit]) RC_ASSERT(bitmap.start_of_run(bit, floor) == start);
  }
}

TEST(Bitmap, ClearsWholeWords) {
  const Bitmap bitmap{256};
  ASSERT_TRUE(bitmap.claim_run<Sharing::alone>(0, 256));
  bitmap.clear_words(65, 129);
  EXPECT_TRUE(bitmap.test(63));
  EXPECT_EQ(bitmap.next_set(64, 256), 192U);
}

}  // namespace
}  // namespace g1
