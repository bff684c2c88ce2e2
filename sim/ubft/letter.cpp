#include "sim/ubft/letter.hpp"

namespace ubft {
namespace {

using line::Message;
using Fields = std::vector<Editable>;
using enum Editable::Layer;

Fields operator+(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// A field weighs more the more a receiver does with it, and nothing if it has a second name.
Fields list_fields(Message message) {
  using namespace line;
  const Fields any_line{{kNumber}, {kKind}, {line::kStamp, Editable::kStamp}};
  const Fields carried{{kSerial, kHead, 1, 3},
                       {value(0), kHead, kBatchSize, 8},
                       {group(0), kHead, kBatchSize},
                       {kOrigin, kHead, 1, 3},
                       {kSize, kHead, 1, 3}};
  Fields bare{{batch::kSerial, kBatch, 1, 4},
              {batch::value(0), kBatch, kBatchSize, 4},
              {batch::group(0), kBatch, kBatchSize},
              {batch::kOrigin, kBatch, 1, 4},
              {batch::kSize, kBatch, 1, 4}};
  const Fields any_claim{{line::kHash, Editable::kHash, 1, 2},
                         {kLength, kHead, 1, 3},
                         {kRankView, kHead, 1, 2},
                         {kModelView},
                         {kSubject},
                         {kPurpose},
                         {kSigners},
                         {{"signature", 0, 64}, kSignature},
                         {kKind}};
  switch (message) {
    case Message::kRequest:
    case Message::kRequestEcho:
      return carried + any_line;
    case Message::kLock:
    case Message::kLocked:
      return carried + Fields{{kView}, {kTopic}} + any_line;
    case Message::kPromises:
      return Fields{{kWillCertify, kHead, 1, 3},
                    {kWillCommit, kHead, 1, 3},
                    {kPromisesView},
                    {kMail},
                    {kPosted},
                    {kHeard},
                    {kSlow},
                    {kProbe},
                    {kShipped},
                    {kOrdered},
                    {kSegment}} +
             any_line;
    case Message::kBatches:
      return bare;
    case Message::kSignedRequest:
      return bare + Fields{{request::kBatches, kHead, 1, 2}, {kId, kHead, 1, 0}} + any_claim;
    default:
      return any_claim + Fields{{kId}};
  }
}

/// More tries go to a leader's messages, and to messages that make other replicas act.
unsigned weight_of(Message message) {
  switch (message) {
    case Message::kLock:
      return 5;
    case Message::kPromises:
    case Message::kAsk:
    case Message::kCertificate:
    case Message::kModel:
    case Message::kSignedRequest:
    case Message::kNewView:
      return 3;
    default:
      return 1;
  }
}

}  // namespace

const Fields& editable_in(Message message) {
  static const auto kTable = [] {
    std::array<Fields, line::kMessageNames.size()> table;
    for (std::size_t index = 0; index < table.size(); ++index)
      table[index] = list_fields(static_cast<Message>(index));
    return table;
  }();
  return kTable[static_cast<std::size_t>(message)];
}

std::vector<MessageKind> message_kinds() {
  std::vector<MessageKind> kinds;
  for (const std::string_view name : line::kMessageNames) {
    const Message message = *line::find_message(name);
    MessageKind& kind = kinds.emplace_back(MessageKind{name, {}, weight_of(message)});
    for (const auto& [field, layer, proposals, weight] : editable_in(message)) {
      kind.fields.push_back({field.name, field.width, layer == kBatch ? batch::kMostInRequest : 1,
                             proposals, weight});
    }
  }
  return kinds;
}

}  // namespace ubft
