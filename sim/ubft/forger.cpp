#include "sim/ubft/forger.hpp"

#include <algorithm>

namespace ubft {
namespace {

using line::Message;
using line::Purpose;

MutableBytes signature_in(MutableBytes record, int replica) {
  return record.subspan(static_cast<std::size_t>(replica + 1) * line::kBytes, line::kBytes);
}

}  // namespace

Forger::Forger(const CoreSetup& setup, const Arsenal& arsenal)
    : self_(setup.replica),
      replicas_(setup.replicas),
      first_(setup.first_k),
      memory_(arsenal.memory),
      signer_(arsenal.signer),
      random_(arsenal.scope.random("forger")) {}

void Forger::seal(Message message, MutableBytes data) const {
  if (message <= Message::kPromises) {
    line::kChecksum.set(data, line::checksum_of(data));
  } else if (message != Message::kBatches && has_bit(line::kSigners.get(data), self_)) {
    Payload request = Payload::unpack(data);
    Signer::kOperation.set(request.bytes, Signer::kSign);
    copy_bytes(signature_in(data, self_), signer_->answer(request.bytes).bytes.data());
  }
}

std::vector<Forger::Forgery> Forger::forge(Message message, const Data& last_question) {
  if (message == Message::kNewView || message == Message::kCited) return forge_new_view();
  Data record = borrow();
  if (message == Message::kSuspect || message == Message::kDeposal) {
    record = claim(Purpose::kSuspect, latest_view(), 0);
  } else if (message <= Message::kCertificate && !last_question.empty() && random_.chance(0.7)) {
    record = last_question;
  } else if (message <= Message::kCertificate) {
    record = claim(Purpose::kCertify, latest_view() + random_.below(2),
                   first_ + (std::uint64_t{1} << random_.below(12)));
  } else if (message == Message::kModel || message == Message::kSummary) {
    record = claim(Purpose::kModel, latest_view(), first_ + random_.below(8));
    line::kSubject.set(record, static_cast<std::uint64_t>(self_));
    line::kId.set(record, 1 + random_.below(3));
    line::kModelView.set(record, latest_view() + random_.below(2));
  }
  line::kSigners.set(record, line::kSigners.get(record) | 1U << self_);
  seal(message, record);
  const bool needs_quorum = message == Message::kCertificate || message == Message::kDeposal ||
                            message == Message::kSummary;
  return {{message, line::is_per_replica(message) ? any_replica() : 0,
           needs_quorum ? with_forged_quorum(record) : record}};
}

Forger::Data Forger::borrow() {
  constexpr std::array kKinds{Message::kAsk, Message::kCertificate, Message::kSummary,
                              Message::kModel, Message::kSuspect};
  return read(any_replica(), kKinds.at(random_.below(kKinds.size())));
}

/// Forges a NEW_VIEW that opens our next view as leader from the empty prefix, whatever has been
/// decided. It cites the peers' sealed models where we have them, and our own model otherwise.
std::vector<Forger::Forgery> Forger::forge_new_view() {
  if (!own_model_) {
    std::uint64_t view = std::max<std::uint64_t>(latest_view(), 1);
    while (view % static_cast<std::uint64_t>(replicas_) != static_cast<std::uint64_t>(self_))
      ++view;
    own_model_ = claim(Purpose::kModel, 0, first_);
    line::kSubject.set(*own_model_, static_cast<std::uint64_t>(self_));
    line::kId.set(*own_model_, 1);
    line::kModelView.set(*own_model_, view);
    seal(Message::kModel, *own_model_);
  }
  const std::uint64_t view = line::kModelView.get(*own_model_);
  const Data summary = with_answers(*own_model_, Message::kWitness);
  std::vector<Forgery> forgeries{{Message::kModel, 0, summary},
                                 {Message::kNewView, 0, Data(summary.size())}};
  for (int replica = 0; replica < replicas_; ++replica) {
    const Data sealed = read(replica, Message::kModel);
    forgeries.push_back(
        {Message::kCited, replica, line::kModelView.get(sealed) >= view ? sealed : summary});
  }

  // The first segment starts with slots that were never written.
  Data nothing((1 + first_ % line::kSegmentSlots) * line::kBytes);
  Signer::kOperation.set(nothing, Signer::kHash);
  Data question = claim(Purpose::kCertify, view, first_);
  std::copy_n(signer_->answer(nothing).bytes.begin(), line::kHashBytes, question.begin());
  seal(Message::kAsk, question);
  forgeries.push_back({Message::kAsk, 0, question});
  forgeries.push_back({Message::kCertificate, 0, with_answers(question, Message::kCertify)});
  return forgeries;
}

Forger::Data Forger::claim(Purpose purpose, std::uint64_t view, std::uint64_t length) const {
  Data record(static_cast<std::size_t>(replicas_ + 1) * line::kBytes);
  line::kKind.set(record, static_cast<std::uint64_t>(line::Kind::kRecord));
  line::kPurpose.set(record, static_cast<std::uint64_t>(purpose));
  line::kRankView.set(record, view);
  line::kLength.set(record, length);
  line::kSigners.set(record, 1U << self_);
  return record;
}

Forger::Data Forger::read(int sender, Message message, int index) const {
  Data record(static_cast<std::size_t>(replicas_ + 1) * line::kBytes);
  memory_->read(line::mailbox(sender, message, index), record);
  return record;
}

Forger::Data Forger::with_answers(Data record, Message answers) const {
  for (int peer = 0; peer < replicas_; ++peer) {
    Data answer = read(peer, answers, self_);
    if (!std::equal(record.begin(), record.begin() + Signer::kMessageBytes, answer.begin()))
      continue;
    copy_bytes(signature_in(record, peer), signature_in(answer, peer).data());
    line::kSigners.set(record, line::kSigners.get(record) | 1U << peer);
  }
  return record;
}

/// Puts our own signature in every replica's place.
Forger::Data Forger::with_forged_quorum(Data record) const {
  for (int peer = 0; peer < replicas_; ++peer) {
    if (peer != self_) copy_bytes(signature_in(record, peer), signature_in(record, self_).data());
  }
  line::kSigners.set(record, low_bits(static_cast<unsigned>(replicas_)));
  return record;
}

std::uint64_t Forger::latest_view() const {
  std::uint64_t view = 0;
  for (int peer = 0; peer < replicas_; ++peer)
    view = std::max(view, line::kModelView.get(read(peer, Message::kModel)));
  return view;
}

}  // namespace ubft
