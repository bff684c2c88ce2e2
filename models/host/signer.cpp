#include "models/host/signer.hpp"

#include <sodium.h>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/random.hpp"

namespace ubft {

Signer::Signer(const SignerOptions& options, Clock clock, std::uint64_t seed, int replica,
               int replicas)
    : options_(options),
      clock_(clock),
      seed_(seed),
      replica_(static_cast<std::size_t>(replica)),
      keys_(static_cast<std::size_t>(replicas)) {
  if (sodium_init() < 0) throw EnvironmentError("libsodium does not start");
}

void Signer::take(const Payload& beat, bool last, Cycle now) {
  request_.insert(request_.end(), beat.bytes.begin(), beat.bytes.end());
  if (!last) return;
  replies_.push({answer(request_), now + latency_of(request_)});
  reply_at_ = replies_.front().due;
  free_at_ = now + options_.interval;
  request_.clear();
}

Payload Signer::take_reply() {
  const Payload beat = replies_.front().beat;
  replies_.pop();
  reply_at_ = replies_.empty() ? kNever : replies_.front().due;
  return beat;
}

Payload Signer::answer(Bytes request) {
  const Bytes message = request.first(kMessageBytes);
  const Bytes rest = request.subspan(Payload::kBytes);
  const std::uint64_t operation = kOperation.get(request);
  const std::size_t key = kKey.get(request);
  Payload reply;
  if (operation == kSign) {
    crypto_sign_detached(reply.bytes.data(), nullptr, message.data(), message.size(),
                         keys_of(replica_).secret.data());
  } else if (operation == kVerify && key < keys_.size() && rest.size() == crypto_sign_BYTES) {
    const int error = crypto_sign_verify_detached(rest.data(), message.data(), message.size(),
                                                  keys_of(key).open.data());
    reply.bytes[0] = error == 0 ? 1 : 0;
  } else if (operation == kHash) {
    crypto_generichash_state state;
    crypto_generichash_init(&state, nullptr, 0, crypto_generichash_BYTES);
    crypto_generichash_update(&state, message.data(), message.size());
    crypto_generichash_update(&state, rest.data(), rest.size());
    crypto_generichash_final(&state, reply.bytes.data(), crypto_generichash_BYTES);
  }
  return reply;
}

const Signer::Keys& Signer::keys_of(std::size_t replica) {
  std::optional<Keys>& keys = keys_[replica];
  if (!keys) {
    std::array<std::uint8_t, crypto_sign_SEEDBYTES> seed{};
    Random(seed_, fmt::format("key{}", replica)).fill(seed);
    keys.emplace();
    crypto_sign_seed_keypair(keys->open.data(), keys->secret.data(), seed.data());
  }
  return *keys;
}

Cycle Signer::latency_of(Bytes request) const {
  const std::uint64_t operation = kOperation.get(request);
  if (operation == kHash) return options_.hash + request.size() / Payload::kBytes;
  return clock_.cycles_in(operation == kSign ? options_.sign : options_.verify);
}

}  // namespace ubft
