#include "regions/header.h"

#include <gtest/gtest.h>

namespace g1 {
namespace {

constexpr TypeId last_type{(1U << type_id_bits) - 1};

TEST(Header, ForwardingKeepsTheTypeAndAnyReference) {
  for (const Reference copy : {Reference{1}, Reference{0xFFFF'FFFF}}) {
    const Header forwarded = Header{last_type}.older().tenured().forwarded_to(copy);
    EXPECT_TRUE(forwarded.is_forwarded());
    EXPECT_FALSE(forwarded.is_ordinary());
    EXPECT_FALSE(forwarded.is_self_forwarded());
    EXPECT_EQ(forwarded.forwardee(), copy);
    EXPECT_EQ(forwarded.type(), last_type);
  }
}

TEST(Header, SelfForwardingChangesNothingElse) {
  const Header header = Header{last_type}.older().older();
  EXPECT_TRUE(header.self_forwarded().is_self_forwarded());
  EXPECT_FALSE(header.self_forwarded().is_forwarded());
  EXPECT_EQ(header.self_forwarded().restored(), header);
}

TEST(Header, AgeSaturatesWithoutTenuring) {
  Header header{last_type};
  for (int copies = 0; copies < 20; ++copies) header = header.older();
  EXPECT_EQ(header.age(), max_age);
  EXPECT_TRUE(header.is_due(15));
  EXPECT_FALSE(header.is_due(16));
  EXPECT_TRUE(Header{last_type}.tenured().is_due(16));
}

TEST(Header, ChangingTheTypeKeepsTheRest) {
  EXPECT_EQ(Header{last_type}.older().tenured().with_type(TypeId{5}), Header{TypeId{5}}.older().tenured());
}

}  // namespace
}  // namespace g1
