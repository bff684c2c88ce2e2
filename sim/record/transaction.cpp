#include "sim/record/transaction.hpp"

#include <algorithm>

#include "models/base/format.hpp"
#include "models/io/escape.hpp"
#include "models/roce/events.hpp"
#include "sim/bus/sidebands.hpp"
#include "sim/kernel/design.hpp"

namespace ubft {
namespace {

constexpr std::string_view kColumns = "{:>10}  {:>7}  {:<16}  {}\n";

/// Without leading zeros.
std::string to_short_hex(Bytes word) {
  std::string hex = to_hex(word);
  return hex.erase(2, std::min(hex.find_first_not_of('0', 2), hex.size() - 1) - 2);
}

/// How many bytes there are up to the last that is kept.
std::size_t kept_length(std::size_t bytes, Bytes keep) {
  while (!keep.empty() && bytes > 1 && !bit_of(keep, bytes - 1)) --bytes;
  return bytes;
}

bool keeps_all(std::size_t bytes, Bytes keep) {
  for (std::size_t i = 0; i < bytes && !keep.empty(); ++i) {
    if (!bit_of(keep, i)) return false;
  }
  return true;
}

}  // namespace

Transaction Transaction::of(const Transfer& transfer, const std::string& message) {
  const bool has_no_role = transfer.port == Port::kOther;
  Transaction it{transfer.cycle, transfer.replica,
                 std::string(has_no_role ? transfer.stream : name_of(transfer.port)), has_no_role};
  if (const Layout* layout = role_of(transfer.port).layout) {
    std::vector<std::uint8_t> word(transfer.data.begin(), transfer.data.end());
    for (const Field& field : layout->fields) {
      it.add(field.name, field.text(word));
      field.set(word, 0);
    }
    if (!layout->reserved_is_zero(word)) it.add("reserved", to_hex(word));
  } else if (!transfer.data.empty()) {
    it.add_data(transfer.data, transfer.keep);
    if (!message.empty()) it.text = message;
  }
  if (!keeps_all(transfer.data.size(), transfer.keep)) it.add("keep", to_short_hex(transfer.keep));
  if (!transfer.last) it.add("last", "false");
  for (const Sideband& sideband : kSidebands) {
    if (transfer.sidebands != nullptr && !(transfer.sidebands->*sideband.value).empty())
      it.add(sideband.name, to_short_hex(transfer.sidebands->*sideband.value));
  }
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

void Transaction::add_data(Bytes data, Bytes keep) {
  std::vector<std::uint8_t> word(data.begin(), data.end());
  zero_unkept(word, keep);
  for (std::size_t first = 0; first < word.size(); first += 8) {
    const std::size_t count = std::min<std::size_t>(8, word.size() - first);
    fields.emplace_back(fmt::format("bytes {}-{}", first, first + count - 1),
                        to_hex(Bytes(word).subspan(first, count)));
  }
  text += fmt::format("{}data={}", text.empty() ? "" : " ",
                      to_hex(Bytes(word).first(kept_length(word.size(), keep))));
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
  std::string_view port = transaction.name;
  if (transaction.is_event("axi_")) port = name_of(Port::kMemory);
  if (transaction.has_no_role) port = name_of(Port::kOther);
  return window.holds(transaction.cycle) &&
         (replicas.empty() || std::ranges::count(replicas, transaction.replica) > 0) &&
         (ports.empty() || std::ranges::count(ports, port) > 0);
}

}  // namespace ubft
