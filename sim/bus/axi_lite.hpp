#pragma once

#include <optional>

#include "sim/bus/axi.hpp"
#include "sim/bus/bus_state.hpp"
#include "sim/bus/pins.hpp"

namespace ubft {

/// An AXI4-Lite slave.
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
    AxiResponse response = AxiResponse::kOkay;
    std::uint64_t data = 0;
  };

  explicit AxiLiteMaster(const AxiLitePins& pins) : pins_(pins) { drive(); }

  void write(std::uint64_t address, std::uint64_t data) {
    pins_.awaddr.set(address);
    pins_.wdata.set(data);
    pins_.wstrb.set(0xff);
    aw_ = w_ = b_ = true;
  }

  void read(std::uint64_t address) {
    pins_.araddr.set(address);
    ar_ = r_ = true;
  }

  [[nodiscard]] bool idle() const { return !b_ && !r_; }

  void visit(BusState& state) const { state.add(aw_, w_, b_, ar_, r_); }

  /// Whether the slave has taken all of a request, and has yet to answer.
  [[nodiscard]] bool awaits_b() const { return b_ && !aw_ && !w_; }
  [[nodiscard]] bool awaits_r() const { return r_ && !ar_; }

  void drive() const {
    drive([] { return false; });
  }

  /// Each channel that could move asks `stalls()` for itself. A valid that is high stays high.
  template <typename Stalls>
  void drive(Stalls stalls) const {
    const auto offer = [&](Wire& valid, bool is_due) {
      valid = is_due && (valid != 0 || !stalls()) ? 1 : 0;
    };
    offer(*pins_.awvalid, aw_);
    offer(*pins_.wvalid, w_);
    offer(*pins_.arvalid, ar_);
    *pins_.bready = awaits_b() && !stalls() ? 1 : 0;
    *pins_.rready = awaits_r() && !stalls() ? 1 : 0;
  }

  /// The answer, in the cycle in which the access ends.
  std::optional<Answer> sample() {
    aw_ &= (*pins_.awvalid & *pins_.awready) == 0;
    w_ &= (*pins_.wvalid & *pins_.wready) == 0;
    ar_ &= (*pins_.arvalid & *pins_.arready) == 0;
    if ((*pins_.bvalid & *pins_.bready) != 0) {
      b_ = false;
      return Answer{static_cast<AxiResponse>(pins_.bresp.get())};
    }
    if ((*pins_.rvalid & *pins_.rready) != 0) {
      r_ = false;
      return Answer{static_cast<AxiResponse>(pins_.rresp.get()), pins_.rdata.get()};
    }
    return {};
  }

 private:
  AxiLitePins pins_;
  bool aw_ = false, w_ = false, b_ = false, ar_ = false, r_ = false;  // handshakes still to happen
};

}  // namespace ubft
