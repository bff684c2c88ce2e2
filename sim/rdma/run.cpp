#include <deque>
#include <map>

#include "models/base/bits.hpp"
#include "models/base/interrupt.hpp"
#include "models/io/progress_line.hpp"
#include "models/roce/network.hpp"
#include "sim/rdma/script.hpp"

namespace ubft {
namespace {

constexpr std::uint64_t kFirstAddress = 4096;  // a write from address 0 would be a stream write

int nodes_in(const Script& script) {
  int last = 0;
  for (const Script::Request& it : script.requests) last = std::max({last, it.from, it.to});
  return last + 1;
}

std::vector<std::vector<Region>> open_memories(int nodes, const Profile& profile) {
  return {static_cast<std::size_t>(nodes),
          {{.size = profile.memory_bytes, .writers = ~0U, .readers = ~0U}}};
}

class ScriptRun {
 public:
  ScriptRun(const Script& script, const Profile& profile)
      : network_(context_, profile, open_memories(nodes_in(script), profile), {},
                 usual_queue_pairs(nodes_in(script), kMostChannels)),
        senders_(static_cast<std::size_t>(network_.nodes())) {
    std::uint64_t address = kFirstAddress;
    for (const Script::Request& request : script.requests) {
      prepare(transfers_[address] = {request, address});
      address += (beats_for(request.len) + 1) * Payload::kBytes;
    }
    network_.subscribe([this](const RdmaEvent& event) {
      Transfer& transfer = transfers_.at(event.raddr);
      if (!transfer.has_landed && transfer.dropped_because.empty()) ++ended_;
      if (event.dropped_because.empty()) transfer.has_landed = true;
      transfer.dropped_because = event.dropped_because;
    });
  }

  ScriptResult run(const std::string& name) {
    const Clock clock = network_.profile().clock;
    ProgressMeter meter(clock);
    const ProgressTask task([&](Cycle /*simulated*/) {
      return ProgressTask::Left::of(transfers_.size() - ended_, transfers_.size(), "request");
    });
    while (!context_.failed()) {
      throw_if_interrupted();
      Cycle next = kNever;
      for (int node = 0; node < network_.nodes(); ++node) next = std::min(next, feed(node));
      if (network_.next_event() != kNever)
        next = std::min(next, clock.cycles_in(network_.next_event()));
      if (next == kNever) break;
      cycle_ = std::max(next, cycle_ + 1);
      network_.advance_to(clock.time_of(cycle_));
      if (meter.is_due()) meter.update(cycle_);
    }
    meter.update(cycle_);
    if (!context_.failed()) {
      for (const auto& [address, transfer] : transfers_) verify(transfer);
    }
    ScriptResult result{name, clock.cycles_in(network_.counters().last_landing),
                        context_.failures()};
    for (Failure& failure : result.failures) name_line(failure);
    return result;
  }

 private:
  /// Its buffers are at the same address on both nodes.
  struct Transfer : Script::Request {
    std::uint64_t address = 0;
    std::uint64_t bytes_offered = 0;
    bool has_landed = false;
    std::string_view dropped_because;

    [[nodiscard]] int source() const { return op == Meta::kRead ? to : from; }
    [[nodiscard]] int destination() const { return op == Meta::kRead ? from : to; }
  };

  /// Stands in for a core: it offers one request and one beat in a cycle.
  struct Sender {
    std::deque<const Transfer*> requests;
    std::deque<Transfer*> data;
  };

  Memory& memory(int node) { return network_.stack(node).memory(); }

  [[nodiscard]] Meta meta_of(const Transfer& it) const {
    return {it.op, queue_pair_number(network_.nodes(), it.from, it.to, it.channel),
            it.from_stream ? 0 : it.address, it.address, it.len};
  }

  void fail(const Transfer& transfer, Check check, const std::string& message) {
    Scope(context_, {}, transfer.from)
        .fail_at(transfer.cycle, check, "{}", message)
        .field("raddr", "", fmt::format("{:#x}", transfer.address));
  }

  void prepare(Transfer& transfer) {
    if (const std::optional<Refusal> refusal = network_.profile().refusal_of(meta_of(transfer)))
      return fail(transfer, refusal->check, refusal->message);
    Memory& source = memory(transfer.source());
    if (!source.core_may_use(transfer.address, transfer.len)) {
      return fail(transfer, "transfer.in_range",
                  "its buffer is " + source.why_out_of_range(transfer.address, transfer.len));
    }
    std::vector<std::uint8_t> bytes(transfer.len);
    random_.fill(bytes);
    source.write(transfer.address, bytes);
    Sender& sender = senders_[static_cast<std::size_t>(transfer.from)];
    sender.requests.push_back(&transfer);
    if (transfer.from_stream && transfer.len > 0) sender.data.push_back(&transfer);
  }

  /// Returns the next cycle in which the node has more to offer, unless it must wait for the stack.
  Cycle feed(int node) {
    RoceStack& stack = network_.stack(node);
    auto& [requests, data] = senders_[static_cast<std::size_t>(node)];
    while (stack.has_status()) stack.take_status();
    if (!requests.empty() && requests.front()->cycle <= cycle_ && stack.takes_request()) {
      stack.post(meta_of(*requests.front()));
      requests.pop_front();
    }
    if (!data.empty() && data.front()->cycle <= cycle_ && stack.takes_data()) {
      Transfer& write = *data.front();
      Payload beat;
      const std::size_t bytes = std::min(Payload::kBytes, write.len - write.bytes_offered);
      memory(node).read(write.address + write.bytes_offered, {beat.bytes.data(), bytes});
      stack.post(beat);
      if ((write.bytes_offered += bytes) == write.len) data.pop_front();
    }
    return std::min(!requests.empty() && stack.takes_request() ? requests.front()->cycle : kNever,
                    !data.empty() && stack.takes_data() ? data.front()->cycle : kNever);
  }

  void verify(const Transfer& transfer) {
    if (!transfer.has_landed) {
      return fail(
          transfer,
          transfer.op == Meta::kRead ? Check("transfer.response_landed")
                                     : Check("transfer.request_delivered"),
          fmt::format("its data never landed{}{}", transfer.dropped_because.empty() ? "" : ": ",
                      transfer.dropped_because));
    }
    std::vector<std::uint8_t> sent(transfer.len);
    std::vector<std::uint8_t> landed(transfer.len);
    memory(transfer.source()).read(transfer.address, sent);
    memory(transfer.destination()).read(transfer.address, landed);
    if (sent == landed) return;
    fail(transfer, "transfer.data_matches",
         fmt::format("byte {} is not the one that was sent",
                     std::ranges::mismatch(sent, landed).in1 - sent.begin()));
  }

  void name_line(Failure& failure) const {
    const auto field = std::ranges::find(failure.fields, "raddr", &ComparedField::name);
    if (field == failure.fields.end()) return;
    const std::size_t line = transfers_.at(parse_unsigned(field->actual, kNever)).line;
    failure.message = fmt::format("line {}: {}", line, failure.message);
    failure.fields = {{"line", "", std::to_string(line)}};
  }

  Context context_;
  RoceNetwork network_;
  Random random_{context_.seed(), "data"};
  std::map<std::uint64_t, Transfer> transfers_;  // by address
  std::vector<Sender> senders_;
  Cycle cycle_ = 0;
  std::size_t ended_ = 0;
};

}  // namespace

ScriptResult run_script(const Script& script, const Profile& profile) {
  return ScriptRun(script, profile).run(script.name);
}

}  // namespace ubft
