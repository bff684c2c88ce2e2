#include "models/host/signer.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace ubft {
namespace {

using Request = std::vector<std::uint8_t>;

Request request_for(Signer::Operation operation, std::uint64_t key = 0,
                    const Payload* more = nullptr) {
  Request request(Payload::kBytes);
  request[3] = 42;
  Signer::kOperation.set(request, operation);
  Signer::kKey.set(request, key);
  if (more != nullptr) request.insert(request.end(), more->bytes.begin(), more->bytes.end());
  return request;
}

Signer signer_of(int replica, std::uint64_t seed = 1) { return {{}, {}, seed, replica, 3}; }

TEST(Signer, ASignatureHoldsOnlyForItsSignerMessageAndSeed) {
  const Payload signature = signer_of(1).answer(request_for(Signer::kSign));
  const auto holds = [](Signer signer, const Request& request) {
    return signer.answer(request).bit(0);
  };
  EXPECT_TRUE(holds(signer_of(2), request_for(Signer::kVerify, 1, &signature)));
  EXPECT_FALSE(holds(signer_of(2), request_for(Signer::kVerify, 2, &signature)));
  EXPECT_FALSE(holds(signer_of(2), request_for(Signer::kVerify, 3, &signature)));
  EXPECT_FALSE(holds(signer_of(2), request_for(Signer::kVerify, 1)));
  EXPECT_FALSE(holds(signer_of(2, 7), request_for(Signer::kVerify, 1, &signature)));
  for (std::size_t byte = 0; byte < Signer::kMessageBytes; ++byte) {
    Request changed = request_for(Signer::kVerify, 1, &signature);
    changed[byte] ^= 1;
    EXPECT_FALSE(holds(signer_of(2), changed)) << byte;
  }
}

TEST(Signer, SignsWithItsOwnKeyWhicheverIsNamed) {
  EXPECT_EQ(signer_of(1).answer(request_for(Signer::kSign, 2)),
            signer_of(1).answer(request_for(Signer::kSign, 1)));
}

TEST(Signer, AHashIsBlake2bOfTheMessageAndWhatFollows) {
  const Payload ones = Payload::ones();
  Payload hash = signer_of(0).answer(request_for(Signer::kHash, 0, &ones));
  std::reverse(hash.bytes.begin(), hash.bytes.end());
  // From Python's hashlib.blake2b, with a digest of 32 bytes.
  EXPECT_EQ(
      to_hex(hash.bytes),
      "0x008f619c26e4b4a41d591fa314f0d45ad23b47b22794b1366e054b70670cec47" + std::string(64, '0'));
}

TEST(Signer, RequestsOverlapAndAreAnsweredInOrder) {
  Signer signer({.sign = 400 * kNanosecond, .interval = 10, .hash = 5}, {}, 1, 0, 3);
  signer.take(Payload::unpack(request_for(Signer::kSign)), true, 0);
  EXPECT_FALSE(signer.takes_beat(9));
  EXPECT_TRUE(signer.takes_beat(10));
  signer.take(Payload::unpack(request_for(Signer::kHash)), true, 10);
  EXPECT_FALSE(signer.has_reply(99));
  ASSERT_TRUE(signer.has_reply(100));
  EXPECT_EQ(signer.take_reply(), signer.answer(request_for(Signer::kSign)));
  ASSERT_TRUE(signer.has_reply(100));
  EXPECT_EQ(signer.take_reply(), signer.answer(request_for(Signer::kHash)));
  EXPECT_FALSE(signer.has_reply(1000));
}

}  // namespace
}  // namespace ubft
