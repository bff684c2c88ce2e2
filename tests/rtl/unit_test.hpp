// A stand-in for the engine. It steps one unit of the slow path, and carries out its operations on
// modelled records. So a test says what is in the mailbox, and looks at what the unit sends.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "sim/bus/pins.hpp"
#include "tests/rtl/unit_ports.hpp"

namespace ubft::unit {

/// A record as it left.
struct Sent {
  Place place = 0;
  Statement statement;
  Replicas signers;  // whose signatures hold
  Replicas to;

  bool operator==(const Sent&) const = default;
};

using Sends = std::vector<Sent>;
inline const Sends kNothing;

inline void PrintTo(const Sent& sent, std::ostream* out) {
  *out << "place 0" << std::oct << sent.place << std::dec << ": " << sent.statement << ", by";
  for (const Id signer : sent.signers) *out << ' ' << int{signer};
  *out << ", to";
  for (const Id peer : sent.to) *out << ' ' << int{peer};
}

/// One step of the modelled hash, which takes a seed and then each line.
constexpr Hash mixed(Hash so_far, Hash next) { return (so_far ^ next) * 0x100'0000'01b3 + 1; }
constexpr Hash seeded(Hash seed) { return mixed(seed, 0); }

/// The unit of replica `Self`, in a cluster of `Size`.
template <typename Design, Id Self, Id Size = 3>
class UnitTest : public BlockTest<Design> {
 protected:
  using BlockTest<Design>::dut;
  using BlockTest<Design>::tick;

  UnitTest() {
    if constexpr (requires { dut.self_i; }) dut.self_i = Self;
  }

  void SetUp() override { this->reset(); }

  void drive() override {
    if constexpr (requires { dut.progress_i; }) progress.write_to(bytes_of(dut.progress_i));
  }

  /// Carries out an operation on a batch or a memory node, and says whether it is `ok`.
  virtual bool perform_other(const Op& op) {
    throw std::logic_error("unexpected operation " + std::to_string(static_cast<int>(op.code)));
  }

  void put_in_mailbox(Id sender, Place place, const Record& record) {
    memory.write(mail_address(sender, place), record);
  }

  /// Also tells the unit, and lets it work.
  Sends mail(Id sender, Place place, const Record& record) {
    put_in_mailbox(sender, place, record);
    return notify(sender);
  }

  Sends notify(Id sender) {
    dut.mail_i = bits_of({sender});
    tick();
    dut.mail_i = 0;
    return run();
  }

  /// Gives the unit the turns that it wants, and returns what it sent. A unit that has put a record
  /// back wants turns for ever, so there is a limit.
  Sends run() {
    for (int turn = 0; turn < 8; ++turn) {
      tick(4);
      if (dut.wants_o != 0) take_turn();
    }
    return std::exchange(sent_, {});
  }

  /// Calls the unit as another would, and says whether it is `ok`.
  bool call(const Op& op) {
    dut.call_i = op.port();
    return take_turn();
  }

  [[nodiscard]] auto times_performed(Code code) const {
    return std::ranges::count(performed, code, &Op::code);
  }

  LineStore scratchpad{1};
  LineStore memory;
  int load_cycles = 0;
  Progress progress;
  std::set<Callee> refusing;  // calls of these units are not `ok`
  std::vector<Op> performed;

 private:
  // The steps are as close as the engine's can be, and a result comes as late.
  bool take_turn() {
    for (int step = 0; step < 10'000; ++step) {
      this->pulse(dut.step_i);
      tick();
      const Op op = performed.emplace_back(Op::of(dut.op_o));
      if constexpr (requires { dut.call_i; }) dut.call_i = dut.op_o;
      if (op.code == Code::kStop || op.code == Code::kSucceed) return op.code == Code::kSucceed;
      if (op.code != Code::kNext) perform(op);
      if constexpr (requires { dut.result_i; }) result_.write_to(bytes_of(dut.result_i));
      tick();
    }
    throw std::runtime_error("the unit does not end its turn");
  }

  void perform(const Op& op) {
    // A unit must not rely on an outcome that its operation does not define.
    result_.ok = this->random.chance(0.5);
    result_.same_hash = this->random.chance(0.5);
    switch (op.code) {
      case Code::kPeek:
        result_.last_read = scratchpad[op.source()];
        return;
      case Code::kCompare:
        result_.last_read = scratchpad[op.source()];
        result_.ok = scratchpad[op.place].statement == result_.last_read.statement;
        result_.same_hash = scratchpad[op.place].statement.hash == result_.last_read.statement.hash;
        return;
      case Code::kStamp:
        return stamp(op);
      case Code::kCopy:
        return scratchpad.copy(op.place, scratchpad, op.source(), op.lines);
      case Code::kLoad:
        tick(load_cycles);
        scratchpad.copy(op.place, memory, op.operand, op.lines);
        result_.last_read = scratchpad[op.place];
        return;
      case Code::kStore:
        return memory.copy(op.operand, scratchpad, op.place, op.lines);
      case Code::kSend:
        return send(op);
      case Code::kSign:
        return add_signature(op.place, Self);
      case Code::kVerify:
        result_.ok = has_signed(scratchpad.record(op.place), op.node);
        return;
      case Code::kVerifyQuorum:
        result_.ok = true_signers(scratchpad.record(op.place)).size() >= kQuorum;
        return;
      case Code::kHash:
        return hash(op);
      case Code::kCall:
        result_.ok = serve(op);
        return;
      default:
        result_.ok = perform_other(op);
    }
  }

  void stamp(const Op& op) {
    if constexpr (requires { dut.claim_o; }) {
      const Hash kept = scratchpad[op.source()].statement.hash;
      scratchpad[op.place] = {statement_of(bytes_of(dut.claim_o), kept), op.replicas()};
    }
  }

  void send(const Op& op) {
    Replicas to = op.replicas();
    std::erase_if(to, [](Id peer) { return peer == Self || peer >= Size; });
    const Record record = scratchpad.record(op.place);
    if (!to.empty()) sent_.push_back({op.place, record[0].statement, true_signers(record), to});
  }

  void add_signature(Place record, Id signer) {
    scratchpad[record + signer + 1] = {scratchpad[record].statement, {signer}};
  }

  void hash(const Op& op) {
    Hash digest = seeded(scratchpad[op.place].statement.hash);
    for (unsigned i = 0; i < op.lines; ++i) {
      digest = mixed(digest, scratchpad[kSegment + i].statement.hash);
    }
    scratchpad[kDigest] = {{.hash = digest}};
  }

  /// Plays the unit that is called.
  bool serve(const Op& op) {
    if (op.callee == Callee::kTally) return tally(op.place, op.node, memory.record(op.operand));
    if (op.callee == Callee::kHasher) {
      scratchpad[kDigest] = {{.hash = log_hash(static_cast<Count>(op.operand))}};
      return false;
    }
    return !refusing.contains(op.callee);
  }

  bool tally(Place place, Id peer, const Record& share) {
    ModelledLine& ours = scratchpad[place];
    if (ours.signers.size() >= kQuorum) return false;
    if (share[0].statement != ours.statement || !has_signed(share, peer)) return false;
    add_signature(place, peer);
    ours.signers.insert(peer);
    return ours.signers.size() == kQuorum;
  }

  static constexpr std::size_t kQuorum = Size / 2 + 1;

  Result result_;
  Sends sent_;
};

}  // namespace ubft::unit
