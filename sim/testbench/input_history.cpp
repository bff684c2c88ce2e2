#include "sim/testbench/input_history.hpp"

#include <sys/mman.h>

#include <algorithm>

namespace ubft {
namespace {

/// Joins the inputs that lie side by side, which makes for fewer copies.
std::vector<MutableBytes> inputs_of(PortList ports) {
  std::ranges::sort(ports, {}, [](const ModelPort& port) { return port.storage.data(); });
  std::vector<MutableBytes> inputs;
  for (const ModelPort& port : ports) {
    if (!port.is_input) continue;
    if (!inputs.empty() && std::to_address(inputs.back().end()) == port.storage.data()) {
      inputs.back() = {inputs.back().data(), inputs.back().size() + port.storage.size()};
    } else {
      inputs.push_back(port.storage);
    }
  }
  return inputs;
}

}  // namespace

InputHistory::InputHistory(const PortList& ports) : inputs_(inputs_of(ports)) {
  for (const MutableBytes input : inputs_) longest_step_ += input.size();
  // With small pages, page faults would take a tenth of a small design's time.
  constexpr std::size_t kHugePage = 2 << 20;
  bytes_.reset(static_cast<std::uint8_t*>(std::aligned_alloc(kHugePage, kMostBytes)));
  if (!bytes_) throw std::bad_alloc();
  madvise(bytes_.get(), kMostBytes, MADV_HUGEPAGE);
}

void InputHistory::note(Step step) {
  if (size_ + longest_step_ > kMostBytes) return bytes_.reset();
  std::uint8_t* at = &bytes_[size_];
  *at++ = static_cast<std::uint8_t>(step);
  if (step != Step::kEdgesAlone) {
    for (const MutableBytes input : inputs_) {
      copy_bytes({at, input.size()}, input.data());
      at += input.size();
    }
  }
  size_ = static_cast<std::size_t>(at - bytes_.get());
}

void InputHistory::replay(ClockedModel& copy) const {
  const std::vector<MutableBytes> inputs = inputs_of(copy.model().ports());
  for (std::size_t at = 0; at < size_;) {
    const auto step = static_cast<Step>(bytes_[at++]);
    if (step != Step::kEdgesAlone) {
      for (const MutableBytes input : inputs) {
        copy_bytes(input, &bytes_[at]);
        at += input.size();
      }
    }
    copy.eval(step != Step::kSettle);
  }
}

}  // namespace ubft
