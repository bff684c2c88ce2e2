#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "models/base/bits.hpp"

namespace ubft {

/// Part of a node's memory that its core uses, and which peers may reach it over RDMA.
struct Region {
  std::uint64_t base = 0;
  std::uint64_t size = 0;
  std::uint32_t writers = 0;  // a bit per node
  std::uint32_t readers = 0;

  [[nodiscard]] bool holds(std::uint64_t address, std::uint64_t length) const {
    return address >= base && length <= size && address - base <= size - length;
  }
};

/// One node's memory. It reads as zeros until written, and only written pages take room.
class Memory {
 public:
  static constexpr std::uint64_t kAddressSpace = std::uint64_t{1} << 48;

  /// Without regions, the core may use the whole memory and peers may use none of it.
  explicit Memory(std::uint64_t capacity = kAddressSpace, std::vector<Region> regions = {});

  [[nodiscard]] std::uint64_t capacity() const { return whole_.size; }
  [[nodiscard]] const std::vector<Region>& regions() const { return regions_; }

  [[nodiscard]] bool core_may_use(std::uint64_t address, std::uint64_t length) const {
    if (!whole_.holds(address, length)) return false;
    for (const Region& region : regions_) {
      if (region.holds(address, length)) return true;
    }
    return regions_.empty();
  }
  [[nodiscard]] bool peer_may_write(int node, std::uint64_t address, std::uint64_t length) const;
  [[nodiscard]] bool peer_may_read(int node, std::uint64_t address, std::uint64_t length) const;
  /// Completes the sentence "the buffer is ...", for a buffer that the core or a peer may not use.
  [[nodiscard]] std::string why_out_of_range(std::uint64_t address, std::uint64_t length) const;

  /// read() and write() ignore regions. Past the capacity they throw std::out_of_range instead of
  /// wrapping around.
  void read(std::uint64_t address, MutableBytes into) const {
    const std::size_t offset = address % kPageBytes;
    const RecentPage& recent = recent_[slot_of(address / kPageBytes)];
    if (recent.number == address / kPageBytes && offset + into.size() <= kPageBytes &&
        address + into.size() <= capacity()) {
      copy_bytes(into, &(recent.page != nullptr ? *recent.page : kZeros)[offset]);
    } else {
      read_pages(address, into);
    }
  }
  void write(std::uint64_t address, Bytes bytes);
  /// Internal. Lets a sleeping core catch up while the memory is still as it was.
  void before_each_write(std::function<void()> call) { before_write_ = std::move(call); }
  /// Internal. How often write() has been called.
  [[nodiscard]] std::uint64_t writes() const { return writes_; }

  [[nodiscard]] std::size_t bytes_allocated() const { return pages_.size() * kPageBytes; }

 private:
  static constexpr std::size_t kPageBytes = 4096;
  using Page = std::array<std::uint8_t, kPageBytes>;

  static constexpr Page kZeros{};

  struct RecentPage {
    std::uint64_t number = kAddressSpace;
    Page* page = nullptr;  // null if the page was never written
  };

  [[nodiscard]] bool opens(std::uint32_t Region::*nodes, int node, std::uint64_t address,
                           std::uint64_t length) const;
  void require_in_capacity(std::uint64_t address, std::uint64_t length) const;
  void read_pages(std::uint64_t address, MutableBytes into) const;
  RecentPage& find(std::uint64_t number) const;
  /// Hashes the page number. Regions start on round addresses, so the low bits alone would collide.
  static std::size_t slot_of(std::uint64_t number) { return number * 0x9e3779b97f4a7c15 >> 56; }

  Region whole_;
  std::vector<Region> regions_;
  std::function<void()> before_write_;
  std::uint64_t writes_ = 0;
  std::unordered_map<std::uint64_t, std::unique_ptr<Page>> pages_;
  mutable std::array<RecentPage, 256> recent_;  // polling reads the same few pages every cycle
};

}  // namespace ubft
