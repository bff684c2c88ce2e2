#include <Vlayouts.h>

#include <vector>

#include "models/words.hpp"
#include "sim/kernel/description.hpp"
#include "tests/rtl/lines.hpp"

namespace ubft {
namespace {

using Fields = std::vector<Field>;

class RtlLayouts : public testing::Test {
 protected:
  void SetUp() override { bench.settle(); }

  static CoreDescription our_core() {
    return CoreDescription(TomlTable::read(UBFT_TESTS_DIR "/../rtl/core.toml"), "core.toml");
  }

  /// Walks a one through the word. Each element of `port` must read as its field does in C++.
  template <typename Port>
  void expect_layout(const Port& port, std::span<const Field> fields) {
    ASSERT_EQ(sizeof port / sizeof port[0], fields.size());
    for (unsigned bit = 0; bit < Line::kWidth; ++bit) {
      const Line word = flipped({}, bit);
      put(dut.word_i, kWholeLine, word);
      bench.settle();
      for (std::size_t i = 0; i < fields.size(); ++i) {
        ASSERT_EQ(port[i], fields[i].get(word.bytes)) << fields[i].name << " with bit " << bit;
      }
    }
  }

  Bench<Vlayouts> bench{{.no_clock = true}};
  Vlayouts& dut = *bench;
};

TEST_F(RtlLayouts, AProposalAgrees) { expect_layout(dut.proposal_o, Proposal::kFields); }

TEST_F(RtlLayouts, ADecisionAgrees) { expect_layout(dut.decision_o, Decision::kFields); }

TEST_F(RtlLayouts, AnRdmaRequestAgrees) {
  expect_layout(dut.meta_o, Meta::kFields);
  EXPECT_EQ(dut.ops_o[0], Meta::kRead);
  EXPECT_EQ(dut.ops_o[1], Meta::kWrite);
}

TEST_F(RtlLayouts, ALineAgrees) {
  expect_layout(dut.line_o, Fields{line::kNumber, line::kKind, line::kStamp});
  EXPECT_EQ(dut.line_bits_o, Payload::kWidth);
}

TEST_F(RtlLayouts, ABatchAgrees) {
  expect_layout(dut.batch_o, Fields{line::kSerial, line::kOrigin, line::kSize});
  EXPECT_EQ(dut.batch_size_o, line::kBatchSize);
}

TEST_F(RtlLayouts, TheProposalsOfABatchAgree) {
  Fields values;
  Fields groups;
  for (unsigned i = 0; i < line::kBatchSize; ++i) {
    values.push_back(line::value(i));
    groups.push_back(line::group(i));
  }
  expect_layout(dut.values_o, values);
  expect_layout(dut.groups_o, groups);
}

TEST_F(RtlLayouts, ABroadcastAgrees) {
  expect_layout(dut.broadcast_o,
                Fields{line::kSerial, line::kOrigin, line::kSize, line::kView, line::kTopic});
  EXPECT_EQ(dut.prepare_o, line::kPrepare);
}

TEST_F(RtlLayouts, PromisesAgree) {
  expect_layout(dut.promises_o, Fields{line::kWillCertify, line::kWillCommit, line::kPromisesView});
}

TEST_F(RtlLayouts, ACellAgrees) {
  expect_layout(dut.cell_o, Fields{line::kWillCertify, line::kWillCommit, line::kPromisesView,
                                   line::kMail, line::kPosted, line::kHeard, line::kSlow,
                                   line::kProbe, line::kShipped, line::kOrdered, line::kSegment});
}

TEST_F(RtlLayouts, ARecordsHeaderAgrees) {
  expect_layout(dut.header_o,
                Fields{line::kHash, line::kLength, line::kRankView, line::kId, line::kModelView,
                       line::kSubject, line::kPurpose, line::kSigners, line::kKind});
}

TEST_F(RtlLayouts, PurposesAgree) {
  using line::Purpose;
  constexpr std::array kPurposes{Purpose::kCertify, Purpose::kModel, Purpose::kRequest,
                                 Purpose::kSuspect};
  for (std::size_t i = 0; i < kPurposes.size(); ++i) {
    EXPECT_EQ(dut.purposes_o[i], static_cast<std::uint64_t>(kPurposes[i]));
  }
}

TEST_F(RtlLayouts, KindsAgreeAndEmptyMemoryIsNone) {
  constexpr std::array kKinds{Kind{},        Kind::kRequest,  Kind::kRequestEcho, Kind::kLock,
                              Kind::kLocked, Kind::kPromises, Kind::kRecord};
  for (std::size_t i = 0; i < kKinds.size(); ++i) {
    EXPECT_EQ(dut.kinds_o[i], static_cast<std::uint64_t>(kKinds[i]));
  }
}

TEST_F(RtlLayouts, EachSendersRegionStartsWhereTheDesignSaysItDoes) {
  const CoreDescription core = our_core();
  const CoreDescription::NamedRegion& region = core.regions.at(0);
  EXPECT_EQ(dut.regions_base_o, region.base);
  EXPECT_EQ(line::kRegions, region.base);
  EXPECT_EQ(line::kRegionBytes, region.size);
  for (std::size_t sender = 0; sender < sizeof dut.cells_o / sizeof dut.cells_o[0]; ++sender) {
    EXPECT_EQ(dut.cells_o[sender], region.base + sender * region.size);
  }
}

TEST_F(RtlLayouts, TheLogStartsWhereTheDesignSaysItDoes) {
  EXPECT_EQ(dut.log_base_o, line::kLog);
  EXPECT_EQ(dut.log_base_o, our_core().regions.at(1).base);
}

TEST_F(RtlLayouts, TheCountOfRestartsIsWhereTheDesignSaysItIs) {
  EXPECT_EQ(dut.restarts_line_o, our_core().traits.restarts_address);
}

TEST_F(RtlLayouts, TheSizesOfARecordAndARegisterAgree) {
  EXPECT_EQ(dut.record_bytes_o, line::kRecordBytes);
  EXPECT_EQ(dut.register_bytes_o, line::kRegisterBytes);
}

TEST_F(RtlLayouts, EveryRecordsMailboxAgrees) {
  constexpr Id kMaxReplicas = 7;
  constexpr int kAsk = static_cast<int>(line::Message::kAsk);
  for (int place = 0; kAsk + place <= static_cast<int>(line::Message::kNewView); ++place) {
    const auto record = static_cast<line::Message>(kAsk + place);
    dut.message_i = static_cast<std::uint8_t>(place);
    for (Id sender = 0; sender < kMaxReplicas; ++sender) {
      for (Id index = 0; index < kMaxReplicas; ++index) {
        dut.sender_i = sender;
        dut.index_i = index;
        bench.settle();
        ASSERT_EQ(dut.mailbox_o, line::mailbox(sender, record, index)) << line::name_of(record);
      }
    }
  }
}

TEST_F(RtlLayouts, TheLeaderOfEveryViewIsItsRemainder) {
  for (unsigned view = 0; view <= UINT16_MAX; ++view) {
    dut.view_i = static_cast<std::uint16_t>(view);
    bench.settle();
    ASSERT_EQ(dut.leaders_o[0], view % 3) << "view " << view;
    ASSERT_EQ(dut.leaders_o[1], view % 5) << "view " << view;
    ASSERT_EQ(dut.leaders_o[2], view % 7) << "view " << view;
  }
}

}  // namespace
}  // namespace ubft
