#pragma once

#include "models/host/signer.hpp"
#include "sim/kernel/adversary.hpp"
#include "sim/kernel/design.hpp"
#include "sim/ubft/line.hpp"

namespace ubft {

/// Internal. Makes up our core's messages from what one replica has: its key, and its memory.
class Forger {
 public:
  using Data = std::vector<std::uint8_t>;

  struct Forgery {
    line::Message message;
    int index = 0;  // among the mailbox's records of that kind
    Data data;
  };

  Forger(const CoreSetup& setup, const Arsenal& arsenal);

  /// Makes a changed message look valid: recomputes its checksum, or our signature if it names us.
  void seal(line::Message message, MutableBytes data) const;

  /// A record of that kind that the protocol does not allow.
  std::vector<Forgery> forge(line::Message message, const Data& last_question);

  /// Some record that a peer has sent us, with its signatures.
  Data borrow();

 private:
  [[nodiscard]] Data claim(line::Purpose purpose, std::uint64_t view, std::uint64_t length) const;
  [[nodiscard]] Data read(int sender, line::Message message, int index = 0) const;
  [[nodiscard]] Data with_answers(Data record, line::Message answers) const;
  [[nodiscard]] Data with_forged_quorum(Data record) const;
  [[nodiscard]] std::uint64_t latest_view() const;
  std::vector<Forgery> forge_new_view();
  int any_replica() {
    return static_cast<int>(random_.below(static_cast<std::uint64_t>(replicas_)));
  }

  int self_;
  int replicas_;
  std::uint32_t first_;
  Memory* memory_;
  Signer* signer_;
  Random random_;
  std::optional<Data> own_model_;  // for a made-up NEW_VIEW; a second would never be signed
};

}  // namespace ubft
