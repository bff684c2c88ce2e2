#pragma once

#include "models/host/signer.hpp"
#include "sim/ubft/letter.hpp"

namespace ubft {

/// Internal. Makes a message hold together, as far as the liars' keys allow.
class Notary {
 public:
  Notary(int self, std::vector<std::shared_ptr<Signer>> signers)
      : self_(self), signers_(std::move(signers)) {}

  /// A bit for each replica whose key we hold.
  [[nodiscard]] std::uint32_t liars() const;

  /// Gives a line of the fast path what its receiver needs to take it as whole.
  static void seal(MutableBytes line);
  /// Puts the hash of `lines`, as the first link of a chain, into `claim`.
  void hash(Bytes lines, MutableBytes claim) const;
  /// Hashes as many batches as a SIGNED_REQUEST claims.
  void hash_batches(Letter& signed_request) const;
  /// Signs for each liar that the record names.
  void sign(Letter& record) const;

 private:
  int self_;
  std::vector<std::shared_ptr<Signer>> signers_;
};

}  // namespace ubft
