// About the least that a stack can be. It has a packet format of its own, and neither acknowledges
// nor retransmits. A verilated stack would drive its pins and clock them in step().
#pragma once

#include <algorithm>
#include <cstring>
#include <deque>

#include "models/roce/own_stack.hpp"

class PlainStack : public ubft::Stack {
 public:
  explicit PlainStack(ubft::StackSetup setup) : setup_(std::move(setup)) {}

  bool step(ubft::StackPort& port) override {
    if (!request_) request_ = port.take_request();
    if (request_) start_request(port);
    if (const auto arrival = port.receive()) serve(port, arrival->peer, arrival->packet);
    if (!outbox_.empty() && port.can_send()) {
      port.send(outbox_.front().peer, outbox_.front().bytes);
      outbox_.pop_front();
    }
    return request_ || !outbox_.empty();
  }

 private:
  using Buffer = std::vector<std::uint8_t>;
  static constexpr std::size_t kMtu = 1024;
  static constexpr std::size_t kOutboxPackets = 8;

  enum class Kind : std::uint32_t { kWrite, kRead, kResponse };

  struct Header {
    Kind kind = Kind::kWrite;
    std::uint32_t length = 0;
    std::uint64_t address = 0;
    std::uint64_t reply_to = 0;  // of a read
  };

  struct Packet {
    int peer = 0;
    Buffer bytes;
  };

  void start_request(ubft::StackPort& port) {
    const ubft::Meta& request = *request_;
    if (outbox_.size() >= kOutboxPackets) return;
    if (request.is_stream_write()) {
      const auto beat = port.take_data();
      if (beat) data_.insert(data_.end(), beat->data.bytes.begin(), beat->data.bytes.end());
      if (!beat || !beat->last) return;
    }
    const auto connection =
        std::ranges::find(setup_.connections, request.qpn, &ubft::Connection::qpn);
    if (connection == setup_.connections.end()) {
      // The request checker has already failed it.
    } else if (request.op == ubft::Meta::kRead) {
      queue(connection->peer, {Kind::kRead, request.len, request.raddr, request.laddr}, {});
    } else {
      data_.resize(request.len);
      if (!request.is_stream_write()) port.read_memory(request.laddr, data_);
      queue_in_parts(connection->peer, Kind::kWrite, request.raddr, data_);
    }
    data_.clear();
    request_.reset();
  }

  void serve(ubft::StackPort& port, int peer, ubft::Bytes packet) {
    Header header;
    std::memcpy(&header, packet.data(), sizeof(header));
    const int identity =
        std::ranges::find(setup_.connections, peer, &ubft::Connection::peer)->peer_identity;
    if (header.kind == Kind::kRead) {
      if (!setup_.memory->peer_may_read(identity, header.address, header.length)) return;
      Buffer data(header.length);
      port.read_memory(header.address, data);
      queue_in_parts(peer, Kind::kResponse, header.reply_to, data);
    } else if (header.kind == Kind::kResponse ||
               setup_.memory->peer_may_write(identity, header.address, header.length)) {
      port.write_memory(header.address, packet.subspan(sizeof(header)));
    }
  }

  void queue_in_parts(int peer, Kind kind, std::uint64_t address, ubft::Bytes data) {
    for (std::size_t sent = 0; sent < data.size(); sent += kMtu) {
      const ubft::Bytes part = data.subspan(sent, std::min(kMtu, data.size() - sent));
      queue(peer, {kind, static_cast<std::uint32_t>(part.size()), address + sent}, part);
    }
  }

  void queue(int peer, const Header& header, ubft::Bytes payload) {
    Buffer& bytes = outbox_.emplace_back(Packet{peer, Buffer(sizeof(header))}).bytes;
    std::memcpy(bytes.data(), &header, sizeof(header));
    bytes.insert(bytes.end(), payload.begin(), payload.end());
  }

  ubft::StackSetup setup_;
  std::optional<ubft::Meta> request_;
  Buffer data_;  // of that request
  std::deque<Packet> outbox_;
};
