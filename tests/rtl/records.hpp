// Records for the tests of the slow path's units. Hashes and signatures are only modelled, since
// no unit ever sees one.
#pragma once

#include <array>
#include <map>
#include <ostream>
#include <set>

#include "sim/ubft/line.hpp"
#include "tests/rtl/block_test.hpp"

namespace ubft::unit {

using line::Purpose;
using Hash = std::uint64_t;
using Rank = std::uint64_t;  // what a `rank_t` port holds
using View = std::uint16_t;
using Replicas = std::set<Id>;

/// The count after so many slots. It wraps from the third on.
constexpr Count slot(Count slots) { return kFirst + slots; }

constexpr Rank rank_of(View view, Count slots) { return Rank{view} << 48 | (Rank{kFirst} + slots); }

/// What a signature covers: a claim and a hash.
struct Statement {
  Purpose purpose{};
  Id subject = 0;
  View model_view = 0;
  std::uint64_t id = 0;
  Rank rank = 0;
  Hash hash = 0;

  bool operator==(const Statement&) const = default;
};

inline std::ostream& operator<<(std::ostream& out, const Statement& statement) {
  return out << "purpose=" << static_cast<int>(statement.purpose)
             << " subject=" << int{statement.subject} << " model_view=" << statement.model_view
             << " id=" << statement.id << " view=" << (statement.rank >> 48)
             << " length=" << (statement.rank & low_bits(48)) << " hash=" << statement.hash;
}

/// Of our own log, up to that count. Empty memory has the hash of the empty prefix.
constexpr Hash log_hash(Count end) { return Hash{end - kFirst} * 1000; }

/// CERTIFY of so many slots of our own log.
constexpr Statement prefix(View view, Count slots) {
  return {
      .purpose = Purpose::kCertify, .rank = rank_of(view, slots), .hash = log_hash(slot(slots))};
}

constexpr Statement model(Id subject, std::uint64_t id, View view, const Statement& last_commit) {
  return {Purpose::kModel, subject, view, id, last_commit.rank, last_commit.hash};
}

constexpr Statement suspect(View view) {
  return {.purpose = Purpose::kSuspect, .rank = Rank{view} << 48};
}

/// The same claim, about other batches.
constexpr Statement rival(Statement statement) {
  ++statement.hash;
  return statement;
}

/// A line of the scratchpad or of memory. A signature is a line that repeats the statement and
/// names only its signer. A batch has only a hash.
struct ModelledLine {
  Statement statement;
  Replicas signers;

  bool operator==(const ModelledLine&) const = default;
};

inline constexpr unsigned kRecordLines = 8;
using Record = std::array<ModelledLine, kRecordLines>;

inline bool has_signed(const Record& record, Id signer) {
  return record.at(signer + 1U) == ModelledLine{record[0].statement, {signer}};
}

/// The signers that the record names, and whose signatures hold.
inline Replicas true_signers(const Record& record) {
  Replicas signers = record[0].signers;
  std::erase_if(signers, [&](Id signer) { return !has_signed(record, signer); });
  return signers;
}

inline Record signed_by(const Replicas& signers, const Statement& statement) {
  Record record{{{statement, signers}}};
  for (const Id signer : signers) record.at(signer + 1U) = {statement, {signer}};
  return record;
}

/// The record still names that signer, but holds its signature on something else.
inline Record forged(Id signer, Record record) {
  record.at(signer + 1U).statement = rival(record[0].statement);
  return record;
}

/// Lines by their place or address. Each is empty until it is written.
class LineStore {
 public:
  explicit LineStore(std::uint64_t stride = line::kBytes) : stride_(stride) {}

  ModelledLine& operator[](std::uint64_t at) { return lines_[at]; }

  Record record(std::uint64_t at) {
    Record lines;
    for (unsigned i = 0; i < kRecordLines; ++i) lines[i] = lines_[at + i * stride_];
    return lines;
  }

  void write(std::uint64_t at, const Record& lines) {
    for (unsigned i = 0; i < kRecordLines; ++i) lines_[at + i * stride_] = lines[i];
  }

  void copy(std::uint64_t to, LineStore& source, std::uint64_t from, unsigned lines) {
    for (unsigned i = 0; i < lines; ++i) {
      lines_[to + i * stride_] = source[from + i * source.stride_];
    }
  }

  void clear() { lines_.clear(); }

 private:
  std::uint64_t stride_;
  std::map<std::uint64_t, ModelledLine> lines_;
};

}  // namespace ubft::unit
