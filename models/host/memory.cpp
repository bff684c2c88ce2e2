#include "models/host/memory.hpp"

#include <algorithm>
#include <stdexcept>

#include "models/base/format.hpp"

namespace ubft {

Memory::Memory(std::uint64_t capacity, std::vector<Region> regions)
    : whole_{.size = capacity}, regions_(std::move(regions)) {}

bool Memory::peer_may_write(int node, std::uint64_t address, std::uint64_t length) const {
  return opens(&Region::writers, node, address, length);
}

bool Memory::peer_may_read(int node, std::uint64_t address, std::uint64_t length) const {
  return opens(&Region::readers, node, address, length);
}

bool Memory::opens(std::uint32_t Region::*nodes, int node, std::uint64_t address,
                   std::uint64_t length) const {
  return whole_.holds(address, length) && std::ranges::any_of(regions_, [&](const Region& region) {
           return has_bit(region.*nodes, node) && region.holds(address, length);
         });
}

std::string Memory::why_out_of_range(std::uint64_t address, std::uint64_t length) const {
  if (!whole_.holds(address, length)) return fmt::format("past the memory's {} bytes", capacity());
  for (const Region& region : regions_) {
    if (!region.holds(address, 1)) continue;
    return fmt::format(
        "{} the region of {:#x} bytes at {:#x}",
        region.holds(address, length) ? "closed to this node, in" : "running off the end of",
        region.size, region.base);
  }
  return "in no region";
}

void Memory::read_pages(std::uint64_t address, MutableBytes into) const {
  require_in_capacity(address, into.size());
  while (!into.empty()) {
    const std::size_t offset = address % kPageBytes;
    const std::size_t length = std::min(into.size(), kPageBytes - offset);
    const Page* page = find(address / kPageBytes).page;
    copy_bytes(into.first(length), &(page != nullptr ? *page : kZeros)[offset]);
    address += length;
    into = into.subspan(length);
  }
}

void Memory::write(std::uint64_t address, Bytes bytes) {
  require_in_capacity(address, bytes.size());
  if (before_write_) before_write_();
  ++writes_;
  while (!bytes.empty()) {
    const std::size_t offset = address % kPageBytes;
    const std::size_t length = std::min(bytes.size(), kPageBytes - offset);
    RecentPage& recent = find(address / kPageBytes);
    if (recent.page == nullptr) {
      recent.page = (pages_[recent.number] = std::make_unique<Page>()).get();
    }
    copy_bytes({&(*recent.page)[offset], length}, bytes.data());
    address += length;
    bytes = bytes.subspan(length);
  }
}

void Memory::require_in_capacity(std::uint64_t address, std::uint64_t length) const {
  if (whole_.holds(address, length)) return;
  throw std::out_of_range(
      fmt::format("{} bytes at {:#x} are {}", length, address, why_out_of_range(address, length)));
}

Memory::RecentPage& Memory::find(std::uint64_t number) const {
  RecentPage& recent = recent_[slot_of(number)];
  if (recent.number != number) {
    const auto found = pages_.find(number);
    recent = {number, found == pages_.end() ? nullptr : found->second.get()};
  }
  return recent;
}

}  // namespace ubft
