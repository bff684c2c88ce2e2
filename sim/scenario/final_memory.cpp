#include "sim/scenario/final_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/io/escape.hpp"
#include "models/io/files.hpp"

namespace ubft {
namespace {

using Buffer = std::vector<std::uint8_t>;

/// A block as it stands at one replica.
struct View {
  int replica;
  const Memory* memory;
  std::uint64_t address;

  [[nodiscard]] Buffer read(std::uint64_t offset, std::uint64_t length) const {
    Buffer bytes(length);
    memory->read(address + offset, bytes);
    return bytes;
  }
};

View view_of(Cluster& cluster, const MemoryBlock& block, int replica, std::uint64_t length) {
  const Memory& memory = cluster.replica(replica).memory();
  return {replica, &memory,
          block.address_at(replica, length, memory, cluster.options(), cluster.design().traits())};
}

std::vector<int> replicas_of(const Cluster& cluster, const MemoryBlock& block) {
  std::vector<int> replicas;
  for (int replica = 0; replica < cluster.options().replicas; ++replica) {
    if (block.is_at(replica)) replicas.push_back(replica);
  }
  return replicas;
}

std::size_t first_difference(const Buffer& one, const Buffer& other) {
  return static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
}

/// `source` completes "but 0x05 ...".
void compare(Cluster& cluster, const View& view, const Buffer& wanted, std::string_view source) {
  const Buffer actual = view.read(0, wanted.size());
  const std::size_t at = first_difference(actual, wanted);
  if (at == wanted.size()) return;
  std::size_t differing = 0;
  for (std::size_t i = at; i < wanted.size(); ++i) differing += actual[i] != wanted[i] ? 1U : 0U;

  const std::size_t row = at / 8 * 8;
  const std::size_t length = std::min<std::size_t>(8, wanted.size() - row);
  Scope(cluster.context(), {}, view.replica)
      .fail(
          "expect.memory",
          "byte {} of the block, at {:#x}, is {:#04x} here, but {:#04x} {}; {} of {} bytes differ",
          at, view.address + at, actual[at], wanted[at], source, differing, wanted.size())
      .field(fmt::format("bytes {}-{}", row, row + length - 1),
             to_hex(Bytes(wanted).subspan(row, length)),
             to_hex(Bytes(actual).subspan(row, length)));
}

/// Names a replica that is outvoted on the first byte on which any two differ.
void compare_replicas(Cluster& cluster, const std::vector<View>& views, std::uint64_t size) {
  const Buffer first = views.front().read(0, size);
  std::size_t at = size;
  for (const View& view : views) at = std::min(at, first_difference(view.read(0, size), first));
  if (at == size) return;

  const auto byte_of = [&](const View& view) { return view.read(at, 1).front(); };
  const auto votes_for = [&](const View& view) {
    return std::ranges::count(views, byte_of(view), byte_of);
  };
  const View& usual = *std::ranges::max_element(views, {}, votes_for);
  const View& odd =
      *std::ranges::find_if(views, [&](const View& it) { return byte_of(it) != byte_of(usual); });
  compare(cluster, odd, usual.read(0, size), fmt::format("at replica {}", usual.replica));
}

}  // namespace

void require_in_memory(Cluster& cluster, const MemoryBlock& block) {
  for (const int replica : replicas_of(cluster, block))
    view_of(cluster, block, replica,
            block.size > 0 ? block.size : block.contents_at(replica).size());
}

void save_memory(Cluster& cluster, const MemoryBlock& block) {
  for (const int replica : replicas_of(cluster, block)) {
    const Buffer bytes = view_of(cluster, block, replica, block.size).read(0, block.size);
    write_file(block.file_of(replica), {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
}

void expect_memory(Cluster& cluster, const MemoryBlock& block) {
  std::vector<int> replicas = replicas_of(cluster, block);
  std::erase_if(replicas, [&](int replica) { return !cluster.is_correct(replica); });
  const bool between_replicas = block.file.empty() && block.words.empty();
  if (replicas.size() < (between_replicas ? 2 : 1) || (between_replicas && block.size == 0)) {
    Scope(cluster.context())
        .fail("expect.memory", "there is nothing to compare: {} correct replicas have the block",
              replicas.size());
    return;
  }

  std::vector<View> views;
  for (const int replica : replicas) {
    if (between_replicas) {
      views.push_back(view_of(cluster, block, replica, block.size));
      continue;
    }
    const Buffer wanted = block.contents_at(replica);
    if (wanted.empty()) {
      Scope(cluster.context(), {}, replica)
          .fail("expect.memory", "there is nothing to compare: {} is empty",
                printable(block.file_of(replica).filename().string()));
    }
    compare(cluster, view_of(cluster, block, replica, wanted.size()), wanted,
            block.file.empty() ? "in `words`"
                               : "in " + printable(block.file_of(replica).filename().string()));
  }
  if (between_replicas) compare_replicas(cluster, views, block.size);
}

}  // namespace ubft
