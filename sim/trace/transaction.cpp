#include "sim/trace/transaction.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/base/text.hpp"
#include "models/roce/fabric.hpp"
#include "sim/core/design.hpp"

namespace ubft {
namespace {

constexpr std::string_view kColumns = "{:>10}  {:>7}  {:<16}  {}\n";

}  // namespace

const Layout* layout_of(Port port) {
  switch (port) {
    case Port::kInput:
      return &Proposal::kLayout;
    case Port::kOutput:
    case Port::kRemoteUpdate:
      return &Decision::kLayout;
    case Port::kTxMeta:
      return &Meta::kLayout;
    case Port::kTxStatus:
      return &Status::kLayout;
    default:
      return nullptr;
  }
}

std::string message_of(const Transfer& transfer, const CoreDesign& design) {
  return transfer.port == Port::kTxData ? design.describe_message(transfer.data) : "";
}

Transaction Transaction::of(const Transfer& transfer, const std::string& message) {
  Transaction it{transfer.cycle, transfer.replica, std::string(name_of(transfer.port))};
  const std::uint64_t all = low_bits(static_cast<unsigned>(transfer.data.size()));
  const std::uint64_t kept =
      transfer.keep.empty()
          ? all
          : Field{{}, 0, static_cast<unsigned>(transfer.data.size())}.get(transfer.keep);
  if (const Layout* layout = layout_of(transfer.port)) {
    std::vector<std::uint8_t> word(transfer.data.begin(), transfer.data.end());
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (!has_bit(kept, i)) word[i] = 0;
    }
    for (const Field& field : layout->fields) {
      it.add(field.name, field.text(word));
      field.set(word, 0);
    }
    if (!layout->reserved_is_zero(word)) it.add("reserved", to_hex(word));
  } else {
    it.add_data(transfer.data, kept);
    if (!message.empty()) it.text = message;
  }
  if (kept != all) it.add("keep", fmt::format("{:#x}", kept));
  if (!transfer.last) it.add("last", "false");
  return it;
}

Transaction Transaction::of(const RdmaEvent& event, Clock clock) {
  const bool landed = event.dropped_because.empty();
  Transaction it{clock.cycles_in(event.time),
                 landed && event.op == Meta::kWrite ? event.responder : event.requester,
                 landed ? "rdma_landed" : "rdma_dropped"};
  it.add("from", std::to_string(event.requester));
  it.add("to", std::to_string(event.responder));
  it.add("op", std::to_string(event.op));
  it.add("raddr", fmt::format("{:#x}", event.raddr));
  it.add("len", std::to_string(event.len));
  if (!landed) it.add("cause", std::string(event.dropped_because));
  return it;
}

void Transaction::add(std::string_view field, const std::string& value) {
  fields.emplace_back(field, value);
  text += fmt::format("{}{}={}", text.empty() ? "" : " ", field, value);
}

void Transaction::add_data(Bytes data, std::uint64_t kept) {
  std::vector<std::uint8_t> word(data.size());
  for (std::size_t i = 0; i < word.size(); ++i) word[i] = has_bit(kept, i) ? data[i] : 0;
  for (std::size_t first = 0; first < word.size(); first += 8) {
    fields.emplace_back(fmt::format("bytes {}-{}", first, first + 7),
                        to_hex(Bytes(word).subspan(first, 8)));
  }
  text += fmt::format("{}data={}", text.empty() ? "" : " ",
                      to_hex(Bytes(word).first(std::max<std::size_t>(1, std::bit_width(kept)))));
}

std::string Transaction::to_line() const {
  return fmt::format(kColumns, cycle, replica, printable(name), printable(text));
}

std::string Transaction::heading() {
  return fmt::format(kColumns, "cycle", "replica", "port", "word");
}

std::vector<std::string_view> TransactionFilter::port_names() {
  std::vector<std::string_view> names(kPortNames.begin(), kPortNames.end());
  names.insert(names.end(), {"rdma_landed", "rdma_dropped"});
  return names;
}

bool TransactionFilter::passes(const Transaction& transaction) const {
  const std::string_view port =
      transaction.name.starts_with("axi_") ? name_of(Port::kMemory) : transaction.name;
  return window.holds(transaction.cycle) &&
         (replicas.empty() || std::ranges::count(replicas, transaction.replica) > 0) &&
         (ports.empty() || std::ranges::count(ports, port) > 0);
}

}  // namespace ubft
