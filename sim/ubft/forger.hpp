#pragma once

#include <map>

#include "sim/ubft/notary.hpp"

namespace ubft {

/// Internal. Makes up messages that our core never sent, but that suit the state of the protocol.
/// It knows what the replica has sent, and what is in the replica's memory.
class Forger {
 public:
  Forger(const CoreSetup& setup, const Memory& memory, const Notary& notary);

  /// Call with each letter that the core gets through to a node.
  void learn(const Letter& letter);
  /// Call with each letter that leaves, whoever made it.
  void note_sent(const Letter& letter, int peer);

  /// A message of that kind, with any others that it needs. Equal `dice` give each peer the same.
  std::vector<Letter> forge(line::Message message, int peer, Random dice);
  /// Some record that a peer has sent us, with its signatures.
  [[nodiscard]] Letter::Data borrow(Random& dice) const;
  /// Fills a SIGNED_REQUEST up with well-formed batches, from the one at `index` on.
  static void invent_batches(Letter& signed_request, std::uint64_t index, Random& dice);

  [[nodiscard]] Letter last_cell(int peer) const;

 private:
  [[nodiscard]] Letter next_line(line::Message message, int peer, Random& dice) const;
  [[nodiscard]] Letter promises(int peer, Random& dice) const;
  [[nodiscard]] Letter signed_request(Random& dice) const;
  [[nodiscard]] Letter question(line::Message message, Random& dice) const;
  [[nodiscard]] Letter model(line::Message message, Random& dice) const;
  /// Our signature on whatever `peer` last sent as `asked`.
  [[nodiscard]] Letter answer(line::Message message, line::Message asked, int peer) const;
  std::vector<Letter> new_view();

  [[nodiscard]] Letter claim(line::Message message, line::Purpose purpose, std::uint64_t view,
                             std::uint64_t length) const;
  [[nodiscard]] Letter mail(line::Message message, Letter::Data data, int place = 0) const;
  [[nodiscard]] Letter signed_by(std::uint32_t signers, Letter record) const;
  [[nodiscard]] Letter with_answers(Letter record, line::Message answers) const;
  [[nodiscard]] Letter with_forged_quorum(Letter record) const;
  [[nodiscard]] Letter::Data read(int sender, line::Message message, int place = 0) const;
  [[nodiscard]] std::uint64_t latest_view() const;
  [[nodiscard]] int any_of(std::uint32_t replicas, Random& dice) const;

  int self_;
  int replicas_;
  std::uint32_t first_;
  std::uint64_t tail_;
  const Memory* memory_;
  const Notary* notary_;
  std::map<std::pair<line::Message, int>, Letter> last_lines_;  // by kind and peer
  std::vector<std::uint64_t> next_serials_;  // by origin: the first that we have not locked
  Letter::Data last_question_;
  std::optional<Letter> own_model_;  // for a made-up NEW_VIEW; a second would never be signed
};

}  // namespace ubft
