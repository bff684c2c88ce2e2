#pragma once

#include <array>
#include <optional>
#include <vector>

#include "models/base/fifo.hpp"
#include "models/base/time.hpp"
#include "models/words.hpp"

namespace ubft {

struct SignerOptions {
  // Ed25519 in software, from DSig (arXiv 2406.07215).
  Picoseconds sign = 18'900 * kNanosecond;
  Picoseconds verify = 35'600 * kNanosecond;
  // These two values are assumptions.
  Cycle interval = 64;  // between the starts of two requests
  Cycle hash = 64;      // plus one cycle per beat
};

/// Internal. The engine behind a core's signer streams: Ed25519 with one replica's secret key, and
/// BLAKE2b-256. Requests overlap, and each gets one beat in reply, in order.
class Signer {
 public:
  enum Operation : std::uint8_t { kSign = 1, kVerify, kHash };

  // The layout of a request's first beat. Later beats hold the signature to verify, or more data to
  // hash.
  static constexpr std::size_t kMessageBytes = 56;
  static constexpr Field kKey{"key", 496, 8};  // whose signature to verify
  static constexpr Field kOperation{"operation", 504, 8};

  /// Every replica's key follows from the seed.
  Signer(const SignerOptions& options, Clock clock, std::uint64_t seed, int replica, int replicas);

  [[nodiscard]] bool takes_beat(Cycle now) const { return now >= free_at_; }
  [[nodiscard]] Cycle free_at() const { return free_at_; }
  void take(const Payload& beat, bool last, Cycle now);

  [[nodiscard]] bool has_reply(Cycle now) const { return now >= reply_at_; }
  [[nodiscard]] Cycle reply_at() const { return reply_at_; }
  Payload take_reply();

  /// Computes the reply to a whole request with no delay. A malformed request gets zeros.
  [[nodiscard]] Payload answer(Bytes request);

 private:
  struct Keys {
    std::array<std::uint8_t, 32> open;
    std::array<std::uint8_t, 64> secret;
  };

  struct Reply {
    Payload beat;
    Cycle due = 0;
  };

  const Keys& keys_of(std::size_t replica);
  [[nodiscard]] Cycle latency_of(Bytes request) const;

  SignerOptions options_;
  Clock clock_;
  std::uint64_t seed_;
  std::size_t replica_;
  std::vector<std::optional<Keys>> keys_;  // made when first used, since most runs need none
  std::vector<std::uint8_t> request_;
  Fifo<Reply> replies_;
  Cycle free_at_ = 0;
  Cycle reply_at_ = kNever;
};

}  // namespace ubft
