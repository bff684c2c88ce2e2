#include "sim/record/capture.hpp"

#include <pcap/pcap.h>
#include <zlib.h>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/roce/topology.hpp"

namespace ubft {
namespace {

using Frame = std::vector<std::uint8_t>;

// Where the headers start.
constexpr std::size_t kIp = 14;
constexpr std::size_t kUdp = kIp + 20;
constexpr std::size_t kBth = kUdp + 8;

constexpr std::size_t kIcrcBytes = 4;
constexpr std::size_t kUncapturedBytes = 8 + 12 + 4;  // preamble, gap and FCS
constexpr int kLongestFrame = 65'535;
// InfiniBand reserves queue pairs 0 and 1 for management.
constexpr std::uint32_t kFirstQueuePair = 0x100;

void put(Frame& frame, std::size_t bytes, std::uint64_t value) {
  while (bytes-- > 0) frame.push_back(static_cast<std::uint8_t>(value >> 8 * bytes));
}

std::uint64_t host(int node) { return static_cast<std::uint64_t>(node) + 1; }

void put_ethernet(Frame& frame, int from, int to) {
  put(frame, 6, 0x0200'0000'0000 + host(to));  // locally administered
  put(frame, 6, 0x0200'0000'0000 + host(from));
  put(frame, 2, 0x0800);
}

void put_network_headers(Frame& frame, int from, int to, std::size_t frame_bytes) {
  put(frame, 2, 0x4500);  // IPv4, with no options
  put(frame, 2, frame_bytes - kIp);
  put(frame, 4, 0x4000);                    // do not fragment
  put(frame, 4, 0x4011'0000);               // TTL 64, UDP
  put(frame, 4, 0xc000'0200 + host(from));  // 192.0.2.0/24 is for documentation
  put(frame, 4, 0xc000'0200 + host(to));
  std::uint32_t sum = 0;
  for (std::size_t i = kIp; i < kUdp; i += 2) sum += frame[i] * 256U + frame[i + 1];
  while (sum > 0xffff) sum = (sum & 0xffff) + (sum >> 16);
  frame[kIp + 10] = static_cast<std::uint8_t>(~sum >> 8);
  frame[kIp + 11] = static_cast<std::uint8_t>(~sum);

  put(frame, 2, 0xc000 + host(from));
  put(frame, 2, 4791);
  put(frame, 2, frame_bytes - kUdp);
  put(frame, 2, 0);  // RoCEv2 leaves the checksum to the ICRC
}

void put_transport(Frame& frame, const roce::Packet& packet, std::uint32_t queue_pair) {
  const std::size_t padding = -packet.payload.size() % 4;
  put(frame, 1, static_cast<std::uint8_t>(packet.opcode));
  put(frame, 1, padding << 4);
  put(frame, 2, 0xffff);  // the default partition
  put(frame, 4, queue_pair);
  put(frame, 1, packet.is_request() ? 0x80 : 0);  // asks for an acknowledgement
  put(frame, 3, packet.psn);
  if (packet.has_reth()) {
    put(frame, 8, packet.address);
    put(frame, 4, queue_pair);  // as the R_Key, since regions belong to queue pairs
    put(frame, 4, packet.length);
  }
  if (packet.has_aeth()) {
    put(frame, 1, static_cast<std::uint8_t>(packet.syndrome));
    put(frame, 3, packet.messages);
  }
  frame.insert(frame.end(), packet.payload.begin(), packet.payload.end());
  put(frame, padding, 0);
}

/// The ICRC covers the packet, with all ones in place of the link header and of every field that a
/// router may change.
void put_icrc(Frame& frame) {
  constexpr std::size_t kLinkBytes = 8;
  Frame masked = frame;
  std::fill_n(&masked[kIp - kLinkBytes], kLinkBytes, 0xff);
  for (const std::size_t at :
       {kIp + 1, kIp + 8, kIp + 10, kIp + 11, kUdp + 6, kUdp + 7, kBth + 4}) {
    masked[at] = 0xff;
  }
  const Bytes covered = Bytes(masked).subspan(kIp - kLinkBytes);
  const auto icrc = static_cast<std::uint32_t>(crc32_z(0, covered.data(), covered.size()));
  put(frame, kIcrcBytes, __builtin_bswap32(icrc));  // the one little-endian field
}

}  // namespace

Capture::Capture(const std::filesystem::path& file, int nodes)
    : file_(file),
      nodes_(nodes),
      handle_(pcap_open_dead_with_tstamp_precision(DLT_EN10MB, kLongestFrame,
                                                   PCAP_TSTAMP_PRECISION_NANO),
              pcap_close) {
  pcap_dumper* dumper = pcap_dump_fopen(handle_.get(), file_.another_stream());
  if (dumper == nullptr) throw EnvironmentError(pcap_geterr(handle_.get()));
  dumper_.reset(dumper, pcap_dump_close);
}

void Capture::on_departure(const roce::Departure& departure) {
  const auto& [time, from, to, packet, fate] = departure;
  Frame frame;
  put_ethernet(frame, from, to);
  const bool is_whole = packet.opcode == roce::Opcode::kOpaque;
  if (is_whole) {
    frame.insert(frame.end(), packet.payload.begin(), packet.payload.end());
  } else {
    put_network_headers(frame, from, to, packet.wire_bytes() - kUncapturedBytes);
    put_transport(frame, packet,
                  kFirstQueuePair + queue_pair_number(nodes_, to, from, packet.channel));
    put_icrc(frame);
  }
  if (fate.flipped_bit) {
    // Flip a bit of the payload or the ICRC, so that the headers can still be dissected.
    const std::size_t bit =
        *fate.flipped_bit % (8 * ((is_whole ? 0 : packet.payload.size()) + kIcrcBytes));
    frame[frame.size() - 1 - bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
  }

  pcap_pkthdr header{};
  header.ts.tv_sec = static_cast<time_t>(time / kSecond);
  header.ts.tv_usec = static_cast<suseconds_t>(time % kSecond / kNanosecond);
  header.caplen = header.len = static_cast<std::uint32_t>(frame.size());
  pcap_dump(reinterpret_cast<u_char*>(dumper_.get()), &header, frame.data());
}

void Capture::finish() {
  if (pcap_dump_flush(dumper_.get()) != 0 || std::ferror(pcap_dump_file(dumper_.get())) != 0) {
    file_.fail();
  }
  dumper_.reset();
  file_.commit();
}

}  // namespace ubft
