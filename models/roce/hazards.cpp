#include "models/roce/hazards.hpp"

namespace ubft::roce {
namespace {

constexpr std::string_view kPort = "m_axis_tx_meta";

/// Blames the requester, since its requests are what a user can change.
void fail_read(const Endpoint& end, Check check, const ServedRead& read, const std::string& what,
               std::string_view advice) {
  const Fabric& fabric = *end.fabric;
  // Do not report hazards in a faulty responder's stack.
  if (fabric.context->is_excused(end.node)) return;
  Scope(*fabric.context, kPort, end.peer)
      .fail_at(fabric.cycle(), check, "the read of {} bytes at {:#x} from node {} {}", read.length,
               read.address, fabric.identity_of(end.node), what)
      .field("raddr", "", fmt::format("{:#x}", read.address))
      .field("len", "", read.length)
      .advise(advice);
}

}  // namespace

void fail_read_behind_write(const Endpoint& end, const ServedRead& read) {
  fail_read(end, "roce.read_behind_write", read,
            "arrives before the ACK of an earlier write on its queue pair has left. The real "
            "stack gives an ACK its PSN as it sends it, so that ACK would cover the read: its "
            "response would be dropped, and later reads would land at the wrong address",
            "Put reads and writes on different queue pairs. A pause before the read is not safe, "
            "since queues on the way can close it.\n");
}

void fail_write_behind_read(const Endpoint& end, const ServedRead& read) {
  fail_read(end, "roce.write_behind_read", read,
            "is not fully answered when a later write on its queue pair is acknowledged. The real "
            "stack sends ACKs first, so the rest of the response would be dropped, and later reads "
            "could land at the wrong address",
            "Put reads and writes on different queue pairs, or wait for the read's data before "
            "you write.\n");
}

void fail_read_during_writes(const Endpoint& end, const ServedRead& read, std::uint64_t beats) {
  fail_read(end, "roce.read_during_writes", read,
            fmt::format("arrives while that node has {} beats of its own writes waiting. The real "
                        "stack would send the response's header first but fetch its data last, "
                        "and with more than {} beats in between it would hang for good",
                        beats, end.fabric->profile.pipeline.payload_beats),
            "Do not read from a node that writes, on any queue pair. Ask it to write the data to "
            "you instead.\n");
}

void fail_lost_reads(const Fabric& fabric, int node, int peer) {
  Scope(*fabric.context, kPort, node)
      .fail_at(fabric.cycle(), "roce.lost_reads",
               "{} reads have got no response, the last of them from node {}. The real stack "
               "keeps a slot for each until it is answered, and has no more: it would hang, for "
               "every peer",
               fabric.profile.rules.read_slots, fabric.identity_of(peer))
      .advise("Stop reading from a node that does not answer.\n");
}

}  // namespace ubft::roce
