#pragma once

#include <optional>

#include "sim/bus/bus_state.hpp"
#include "sim/bus/pins.hpp"

namespace ubft {

/// An AXI4-Lite slave with 32 bits of data.
struct AxiLitePins {
  Wire *awvalid = nullptr, *awready = nullptr, *wvalid = nullptr, *wready = nullptr;
  Wire *bvalid = nullptr, *bready = nullptr, *arvalid = nullptr, *arready = nullptr;
  Wire *rvalid = nullptr, *rready = nullptr;
  Pin awaddr, wdata, wstrb, bresp, araddr, rdata, rresp;
};

/// Internal. Makes one access at a time, driven like the stream transactors.
class AxiLiteMaster {
 public:
  struct Answer {
    bool okay = true;
    std::uint32_t data = 0;
  };

  explicit AxiLiteMaster(const AxiLitePins& pins) : pins_(pins) { drive(); }

  void write(std::uint64_t address, std::uint32_t data) {
    pins_.awaddr.set(address);
    pins_.wdata.set(data);
    pins_.wstrb.set(0xf);
    aw_ = w_ = b_ = true;
  }

  void read(std::uint64_t address) {
    pins_.araddr.set(address);
    ar_ = r_ = true;
  }

  [[nodiscard]] bool idle() const { return !b_ && !r_; }

  void visit(BusState& state) const { state.add(aw_, w_, b_, ar_, r_); }

  void drive() const {
    *pins_.awvalid = aw_ ? 1 : 0;
    *pins_.wvalid = w_ ? 1 : 0;
    *pins_.arvalid = ar_ ? 1 : 0;
    *pins_.bready = b_ && !aw_ && !w_ ? 1 : 0;
    *pins_.rready = r_ && !ar_ ? 1 : 0;
  }

  /// The answer, in the cycle in which the access ends.
  std::optional<Answer> sample() {
    aw_ &= *pins_.awready == 0;
    w_ &= *pins_.wready == 0;
    ar_ &= *pins_.arready == 0;
    if ((*pins_.bvalid & *pins_.bready) != 0) {
      b_ = false;
      return Answer{.okay = pins_.bresp.get() == 0};
    }
    if ((*pins_.rvalid & *pins_.rready) != 0) {
      r_ = false;
      return Answer{pins_.rresp.get() == 0, static_cast<std::uint32_t>(pins_.rdata.get())};
    }
    return {};
  }

 private:
  AxiLitePins pins_;
  bool aw_ = false, w_ = false, b_ = false, ar_ = false, r_ = false;  // handshakes still to happen
};

}  // namespace ubft
