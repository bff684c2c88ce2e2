#include "models/words.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <tuple>

#include "tests/support/user_input.hpp"

namespace ubft {
namespace {

struct KnownMeta {
  Meta meta;
  std::string_view hex;
};

// clang-format off
constexpr auto kKnownMetas = std::to_array<KnownMeta>({
  {{1, 7, 0x0, 0x123456789a, 64},
   "0x00000000000000000000000000000002000091a2b3c4d0000000000000000039"},
  {{7, 0, 0x0, 0x0, 0},
   "0x0000000000000000000000000000000000000000000000000000000000000007"},
  {{0, 16777215, 0x0, 0x0, 0},
   "0x0000000000000000000000000000000000000000000000000000000007fffff8"},
  {{0, 0, 0xffffffffffff, 0x0, 0},
   "0x0000000000000000000000000000000000000000000007fffffffffff8000000"},
  {{0, 0, 0x0, 0xffffffffffff, 0},
   "0x0000000000000000000000000000000007fffffffffff8000000000000000000"},
  {{0, 0, 0x0, 0x0, 4294967295},
   "0x00000000000000000000000007fffffff8000000000000000000000000000000"},
  {{0, 0, 0x0, 0x0, 31},
   "0x00000000000000000000000000000000f8000000000000000000000000000000"},
  {{0, 0, 0x0, 0x0, 32},
   "0x0000000000000000000000000000000100000000000000000000000000000000"},
  {{0, 0, 0x1000000000, 0x0, 0},
   "0x0000000000000000000000000000000000000000000000008000000000000000"},
  {{0, 0, 0x2000000000, 0x0, 0},
   "0x0000000000000000000000000000000000000000000000010000000000000000"},
  {{0, 2934171, 0x107a27529ad0, 0x3df8432a8be5, 655787954},
   "0x0000000000000000000000000138b43d91efc219545f2883d13a94d681662cd8"},
  {{1, 2212721, 0x105ed8c77cb7, 0x20aec4233f8e, 1115118193},
   "0x0000000000000000000000000213bad38905762119fc7082f6c63be5b90e1b89"},
  {{1, 1133524, 0x3fe4de4f1c43, 0xd21c82caf2bb, 68725150},
   "0x0000000000000000000000000020c54cf690e4165795d9ff26f278e2188a5ea1"},
  {{1, 10513011, 0x7413a8b3d667, 0x66b049cdc80b, 2174431579},
   "0x000000000000000000000000040cd98adb35824e6e405ba09d459eb33d035399"},
  {{1, 12416474, 0xc67471cc39b1, 0xbaf2b613ed82, 2139548377},
   "0x00000000000000000000000003fc3756cdd795b09f6c1633a38e61cd8debaed1"},
  {{0, 3121838, 0x9a347dd2966b, 0x3326a04fc987, 2825246676},
   "0x00000000000000000000000005432ebea19935027e4c3cd1a3ee94b3597d1570"},
});
// clang-format on

TEST(MetaWord, KnownWordsPackAndUnpackExactly) {
  for (const auto& [meta, hex] : kKnownMetas) {
    Bits<Meta::kWidth> word;
    from_hex(hex, word.bytes);
    EXPECT_EQ(Meta::unpack(word.bytes), meta);
    EXPECT_EQ(to_hex(meta.pack().bytes), hex);
  }
}

TEST(MetaWord, OnlyAWriteFromAddressZeroIsAStreamWrite) {
  EXPECT_TRUE((Meta{.op = Meta::kWrite}.is_stream_write()));
  EXPECT_FALSE((Meta{.op = Meta::kWrite, .laddr = 1}.is_stream_write()));
  EXPECT_FALSE((Meta{.op = Meta::kRead}.is_stream_write()));
}

TEST(Words, FieldsLieWhereTheInterfacePutsThem) {
  EXPECT_EQ(to_hex(Proposal{.value = 1, .group = 2}.pack().bytes), "0x0000000200000001");
  EXPECT_EQ(to_hex(Decision{.k = 1, .m = 2}.pack().bytes),
            "0x" + std::string(48, '0') + "0000000100000002");
  EXPECT_EQ(to_hex(Status{1, 2, 3, 4, 5, 6}.pack().bytes),
            "0x" + std::string(96, '0') + "00000006000000050000000400030201");
}

bool bit_of(Bytes word, std::size_t index) { return (word[index / 8] >> index % 8 & 1) != 0; }

void set_bit(MutableBytes word, std::size_t index, bool value) {
  if (bit_of(word, index) != value) word[index / 8] ^= static_cast<std::uint8_t>(1U << index % 8);
}

/// RapidCheck starts with small values, which would leave the high bits untried.
template <typename Value>
Value any_value() {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Value>());
}

unsigned any_below(std::size_t bound) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, static_cast<unsigned>(bound)));
}

template <std::size_t Width>
Bits<Width> any_bits() {
  return {any_value<decltype(Bits<Width>::bytes)>()};
}

Field any_field() { return {.offset = any_below(65), .width = 1 + any_below(64)}; }

RC_GTEST_PROP(Field, GetAgreesWithReadingBitByBit, ()) {
  const Field field = any_field();
  const auto word = any_bits<128>();
  std::uint64_t expected = 0;
  for (unsigned i = 0; i < field.width; ++i) {
    expected |= std::uint64_t{bit_of(word.bytes, field.offset + i)} << i;
  }
  RC_ASSERT(field.get(word.bytes) == expected);
}

RC_GTEST_PROP(Field, SetAgreesWithWritingBitByBit, ()) {
  const Field field = any_field();
  const auto value = any_value<std::uint64_t>();
  auto word = any_bits<128>();
  auto expected = word;
  for (unsigned i = 0; i < field.width; ++i) {
    set_bit(expected.bytes, field.offset + i, (value >> i & 1) != 0);
  }
  field.set(word.bytes, value);
  RC_ASSERT(to_hex(word.bytes) == to_hex(expected.bytes));
}

// Each word's members, least significant first.
auto members(Proposal& it) { return std::tie(it.value, it.group); }
auto members(Decision& it) { return std::tie(it.m, it.k); }
auto members(Meta& it) { return std::tie(it.op, it.qpn, it.laddr, it.raddr, it.len); }
auto members(Status& it) { return std::tie(it.kind, it.status, it.op, it.qpn, it.len, it.request); }

template <typename Word>
std::vector<std::uint64_t> values_of(Word word) {
  return std::apply([](auto... value) { return std::vector<std::uint64_t>{value...}; },
                    members(word));
}

/// Its members may be wider than their fields.
template <typename Word>
Word any_word() {
  Word word;
  std::apply([](auto&... it) { ((it = any_value<std::remove_reference_t<decltype(it)>>()), ...); },
             members(word));
  return word;
}

template <typename Word>
class EveryWord : public testing::Test {};
using WordTypes = testing::Types<Proposal, Decision, Meta, Status>;
TYPED_TEST_SUITE(EveryWord, WordTypes);

TYPED_TEST(EveryWord, SurvivesPackingWithEachValueCutToItsField) {
  EXPECT_TRUE(rc::check([] {
    const auto word = any_word<TypeParam>();
    std::vector<std::uint64_t> expected = values_of(word);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      expected[i] &= low_bits(TypeParam::kFields[i].width);
    }
    RC_ASSERT(values_of(TypeParam::unpack(word.pack().bytes)) == expected);
  }));
}

TYPED_TEST(EveryWord, RepacksToTheSameBitsWithTheReservedOnesZero) {
  EXPECT_TRUE(rc::check([] {
    auto raw = any_bits<TypeParam::kWidth>();
    const auto repacked = TypeParam::unpack(raw.bytes).pack();
    for (std::size_t i = TypeParam::kLayout.used_bits(); i < TypeParam::kWidth; ++i) {
      set_bit(raw.bytes, i, false);
    }
    RC_ASSERT(to_hex(repacked.bytes) == to_hex(raw.bytes));
  }));
}

TYPED_TEST(EveryWord, ChangesInOneMemberAloneWhenOneBitFlips) {
  EXPECT_TRUE(rc::check([] {
    auto raw = any_bits<TypeParam::kWidth>();
    const unsigned index = any_below(TypeParam::kFields.size());
    const Field& field = TypeParam::kFields[index];
    const unsigned bit = any_below(field.width);
    std::vector<std::uint64_t> expected = values_of(TypeParam::unpack(raw.bytes));
    expected[index] ^= std::uint64_t{1} << bit;
    set_bit(raw.bytes, field.offset + bit, !raw.bit(field.offset + bit));
    RC_ASSERT(values_of(TypeParam::unpack(raw.bytes)) == expected);
  }));
}

TYPED_TEST(EveryWord, NoticesEachReservedBitAndNoOther) {
  const Layout& layout = TypeParam::kLayout;
  for (std::size_t i = 0; i < TypeParam::kWidth; ++i) {
    Bits<TypeParam::kWidth> word;
    set_bit(word.bytes, i, true);
    EXPECT_EQ(layout.reserved_is_zero(word.bytes), i < layout.used_bits()) << "bit " << i;
  }
}

TEST(Layout, DescribesFieldsInOrderWithAddressesInHex) {
  EXPECT_EQ(Meta::kLayout.describe(kKnownMetas[0].meta.pack().bytes),
            "op=1 qpn=7 laddr=0x0 raddr=0x123456789a len=64");
  EXPECT_EQ(testing::PrintToString(Proposal{5, 6}), "{value=5 syncronizationGroup=6}");
}

TEST(Layout, DescribesReservedBitsThatAreSet) {
  auto word = Decision{.k = 1, .m = 2}.pack();
  word.bytes.back() = 0x80;
  EXPECT_EQ(Decision::kLayout.describe(word.bytes), "m=2 k=1 reserved=0x8" + std::string(63, '0'));
}

TEST(Layout, IsFoundByItsName) {
  EXPECT_EQ(&find_layout("meta"), &Meta::kLayout);
  EXPECT_EQ(&find_layout("input"), &Proposal::kLayout);
  EXPECT_EQ(&find_layout("decision"), &Decision::kLayout);
  EXPECT_EQ(&find_layout("status"), &Status::kLayout);
  EXPECT_TRUE(refuses([] { find_layout("beta"); }, "unknown kind of word"));
}

std::string through_hex(std::string_view text) {
  auto word = Bits<24>::ones();
  from_hex(text, word.bytes);
  return to_hex(word.bytes);
}

TEST(Hex, TakesAnyCasePrefixUnderscoresAndLeadingZeros) {
  for (const char* text : {"abc", "0xABC", "0XaBc", "0x0a_bc", "0000000000abc"}) {
    EXPECT_EQ(through_hex(text), "0x000abc") << text;
  }
  EXPECT_EQ(through_hex("0"), "0x000000");
  EXPECT_EQ(through_hex("fedcba"), "0xfedcba");
}

TEST(Hex, RefusesOtherTextAndWordsThatAreTooWide) {
  for (const char* text : {"", "0x", "_", "12g4", "-1", "1 2"}) {
    EXPECT_TRUE(refuses([&] { through_hex(text); }, "is not a hexadecimal word")) << text;
  }
  EXPECT_TRUE(refuses([] { through_hex("0x1000000"); }, "wider than 24 bits"));
}

TEST(Number, IsDecimalOrHexUpToItsLimit) {
  EXPECT_EQ(parse_unsigned("0", 0), 0);
  EXPECT_EQ(parse_unsigned("010", 10), 10);
  EXPECT_EQ(parse_unsigned("1_000", 1000), 1000);
  EXPECT_EQ(parse_unsigned("0xfF", 255), 255);
  EXPECT_EQ(parse_unsigned("18446744073709551615", UINT64_MAX), UINT64_MAX);
}

TEST(Number, IsRefusedWhenMalformedOrTooLarge) {
  for (const char* text : {"", "0x", "-1", "1.5", "ff", "7 7", "256", "18446744073709551616"}) {
    EXPECT_TRUE(refuses([&] { parse_unsigned(text, 255); }, "number from 0 to 255")) << text;
  }
}

}  // namespace
}  // namespace ubft
