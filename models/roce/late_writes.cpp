#include "models/roce/late_writes.hpp"

namespace ubft::roce {

void LateWrites::hide(std::uint64_t address, std::size_t length, Picoseconds now) {
  const auto may_be_read = [&](const Region& it) {
    return it.readers != 0 && address < it.base + it.size && it.base < address + length;
  };
  if (longest_ == 0 || std::ranges::none_of(memory_->regions(), may_be_read)) return;
  show(now);
  Hidden& write = hidden_.extend();
  write.address = address;
  write.before.resize(length);
  write.shows_at = now + random_.below(longest_ + 1);
  memory_->read(address, write.before);
}

void LateWrites::read(std::uint64_t address, MutableBytes into, Picoseconds now) {
  memory_->read(address, into);
  show(now);
  for (std::size_t index = hidden_.size(); index-- > 0;) {
    const Hidden& write = hidden_[index];
    const std::uint64_t end = std::min(address + into.size(), write.address + write.before.size());
    for (std::uint64_t at = std::max(address, write.address); at < end; ++at)
      into[at - address] = write.before[at - write.address];
  }
}

void LateWrites::show(Picoseconds now) {
  while (!hidden_.empty() && hidden_.front().shows_at <= now) hidden_.pop();
}

}  // namespace ubft::roce
