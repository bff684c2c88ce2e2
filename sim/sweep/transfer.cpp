#include "sim/sweep/transfer.hpp"

#include <numeric>

#include "models/base/error.hpp"
#include "models/base/interrupt.hpp"
#include "models/io/progress_line.hpp"

namespace ubft {
namespace {

constexpr std::uint64_t kBlockBytes = 1 << 16;
// Transfers get separate buffers up to this many bytes, and then share them, as in perftest.
constexpr std::uint64_t kBufferBytes = 16 << 20;

bool is_inline(const TransferJob& job) {
  return job.op == Meta::kWrite && job.bytes <= job.inline_limit;
}

std::uint64_t longest_request(const TransferJob& job, const Profile& profile) {
  if (!job.split || is_inline(job)) return job.bytes;
  const std::uint64_t limit = job.op == Meta::kRead
                                  ? profile.max_request
                                  : std::min(profile.max_request, profile.max_memory_write);
  if (job.bytes <= limit) return job.bytes;
  // Whole packets waste none of the wire.
  const std::uint64_t packets = std::lcm(profile.mtu, profile.length_multiple);
  const std::uint64_t unit = packets <= limit ? packets : profile.length_multiple;
  return std::max(unit, limit - limit % unit);
}

class Transfers {
 public:
  Transfers(RoceNetwork& network, const TransferJob& job, const Scope& scope)
      : network_(&network),
        job_(job),
        scope_(&scope),
        piece_(longest_request(job, network.profile())),
        pieces_((job.bytes + piece_ - 1) / piece_) {}

  std::optional<Picoseconds> run() {
    if (!fits(0, job_.local_address) || !fits(1, job_.remote_address)) return {};
    const std::uint64_t room =
        memory(0).capacity() - std::max(job_.local_address, job_.remote_address);
    buffers_ = std::clamp<std::uint64_t>(std::min(kBufferBytes, room) / job_.bytes, 1, job_.count);
    fill_source();
    watch();
    const Clock clock = network_->profile().clock;
    ProgressMeter meter(clock);
    Picoseconds now = 0;
    for (feed(); network_->next_event() < job_.compare_at; feed()) {
      throw_if_interrupted();
      now = network_->next_event();
      network_->advance_to(now);
      if (meter.is_due()) meter.update(clock.cycles_in(now));
    }
    meter.update(clock.cycles_in(now));
    if (!all_landed() || !buffers_match()) return {};
    return last_landed_;
  }

 private:
  Memory& memory(int node) { return network_->stack(node).memory(); }
  [[nodiscard]] int source() const { return job_.op == Meta::kWrite ? 0 : 1; }
  [[nodiscard]] std::uint64_t base(int node) const {
    return node == 0 ? job_.local_address : job_.remote_address;
  }

  bool fits(int node, std::uint64_t address) {
    if (memory(node).core_may_use(address, job_.bytes)) return true;
    scope_->fail(
        "transfer.in_range",
        "out of range: node {}'s buffer of {} bytes at {:#x} is {}, where a board may alias", node,
        job_.bytes, address, memory(node).why_out_of_range(address, job_.bytes));
    return false;
  }

  void fill_source() {
    Random random = scope_->random("data");
    std::vector<std::uint8_t> block;
    for (std::uint64_t done = 0; done < buffers_ * job_.bytes; done += block.size()) {
      throw_if_interrupted();
      ProgressLine::refresh();
      block.resize(std::min(kBlockBytes, buffers_ * job_.bytes - done));
      random.fill(block);
      memory(source()).write(base(source()) + done, block);
    }
  }

  void watch() {
    network_->subscribe([this](const RdmaEvent& event) {
      if (event.requester != 0) return;
      if (event.dropped_because.empty()) {
        ++landed_;
        last_landed_ = event.time;
      } else if (dropped_because_.empty()) {
        dropped_because_ = event.dropped_because;
        read_was_served_ = network_->stack(1).requests_executed(0) > landed_;
      }
    });
  }

  void feed() {
    RoceStack& stack = network_->stack(0);
    while (stack.has_status()) stack.take_status();
    for (; posted_ < job_.count * pieces_ && stack.takes_request(); ++posted_) {
      const std::uint64_t within = posted_ % pieces_ * piece_;
      const std::uint64_t offset = posted_ / pieces_ % buffers_ * job_.bytes + within;
      stack.post(Meta{job_.op, 0, is_inline(job_) ? 0 : base(0) + offset, base(1) + offset,
                      static_cast<std::uint32_t>(std::min(piece_, job_.bytes - within))});
    }
    const std::uint64_t beats = (job_.bytes + Payload::kBytes - 1) / Payload::kBytes;
    for (; is_inline(job_) && beats_posted_ < posted_ * beats && stack.takes_data();
         ++beats_posted_) {
      const std::uint64_t within = beats_posted_ % beats * Payload::kBytes;
      Payload beat;
      memory(0).read(base(0) + beats_posted_ / beats % buffers_ * job_.bytes + within,
                     {beat.bytes.data(), std::min(Payload::kBytes, job_.bytes - within)});
      stack.post(beat);
    }
  }

  bool all_landed() {
    if (landed_ == job_.count * pieces_) return true;
    if (dropped_because_.empty()) {
      scope_->fail("transfer.buffer_filled",
                   "the buffer was used before it was filled: {} of {} requests had landed",
                   landed_, job_.count * pieces_);
    } else if (job_.op == Meta::kRead && read_was_served_) {
      scope_->fail("transfer.response_landed",
                   "node 1 served read {}, but its response never landed: {}", landed_,
                   dropped_because_);
    } else {
      scope_->fail("transfer.request_delivered", "request {} was never delivered to node 1: {}",
                   landed_, dropped_because_);
    }
    return false;
  }

  bool buffers_match() {
    std::vector<std::uint8_t> local;
    std::vector<std::uint8_t> remote;
    for (std::uint64_t done = 0; done < buffers_ * job_.bytes; done += local.size()) {
      throw_if_interrupted();
      ProgressLine::refresh();
      local.resize(std::min(kBlockBytes, buffers_ * job_.bytes - done));
      remote.resize(local.size());
      memory(0).read(base(0) + done, local);
      memory(1).read(base(1) + done, remote);
      if (local == remote) continue;
      const auto [ours, theirs] = std::ranges::mismatch(local, remote);
      const std::uint64_t offset = done + static_cast<std::uint64_t>(ours - local.begin());
      scope_->fail("transfer.data_matches",
                   "node 0 has {:#04x} at {:#x}, but node 1 has {:#04x} at {:#x}", *ours,
                   base(0) + offset, *theirs, base(1) + offset);
      return false;
    }
    return true;
  }

  RoceNetwork* network_;
  TransferJob job_;
  const Scope* scope_;
  std::uint64_t piece_;
  std::uint64_t pieces_;  // per transfer
  std::uint64_t buffers_ = 1;
  std::uint64_t posted_ = 0;
  std::uint64_t beats_posted_ = 0;
  std::uint64_t landed_ = 0;
  Picoseconds last_landed_ = 0;
  std::string_view dropped_because_;
  bool read_was_served_ = false;
};

}  // namespace

void TransferJob::require_legal(const Profile& profile) const {
  const std::uint64_t piece = longest_request(*this, profile);
  for (const std::uint64_t len : {piece, (bytes - 1) % piece + 1}) {
    const Meta request{.op = op,
                       .laddr = is_inline(*this) ? 0 : local_address,
                       .len = static_cast<std::uint32_t>(len)};
    if (const std::optional<Refusal> refusal = profile.refusal_of(request)) {
      const bool too_long = len % profile.length_multiple == 0 && !split;
      throw InputError(refusal->message +
                       (too_long ? "; --split cuts it into back-to-back requests" : ""));
    }
  }
}

std::vector<std::vector<Region>> open_pair(const Profile& profile) {
  return {2, {{.size = profile.memory_bytes, .writers = 0b11, .readers = 0b11}}};
}

std::optional<Picoseconds> run_transfers(RoceNetwork& network, const TransferJob& job,
                                         const Scope& scope) {
  job.require_legal(network.profile());
  return Transfers(network, job, scope).run();
}

}  // namespace ubft
