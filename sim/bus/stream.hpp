// AXI4-Stream transactors for any width and any design.
//
// In each cycle after reset: call drive(), let the design settle, call sample(), then clock it.
// A Word has `kWidth`, `pack()` and `unpack()`; Bits<N> is the plainest.
#pragma once

#include <stdexcept>

#include "models/base/fifo.hpp"
#include "sim/bus/handshake.hpp"
#include "sim/bus/pins.hpp"
#include "sim/bus/stalls.hpp"

namespace ubft {

template <typename Word>
struct Beat {
  using Data = Bits<Word::kWidth>;
  using Keep = Bits<Data::kBytes>;

  Data data;
  Keep keep = Keep::ones();
  bool last = true;

  [[nodiscard]] Word word() const { return Word::unpack(data.bytes); }

  /// The data with its unkept bytes zeroed, since they mean nothing.
  [[nodiscard]] Data kept_data() const {
    Data kept = data;
    if (keep == Keep::ones()) return kept;
    for (std::size_t i = 0; i < Data::kBytes; ++i) {
      if (!keep.bit(i)) kept.bytes[i] = 0;
    }
    return kept;
  }

  bool operator==(const Beat&) const = default;
};

/// Watches a stream without driving it, and checks the bus rules.
template <typename Word>
class StreamMonitor {
 public:
  using Data = typename Beat<Word>::Data;
  using Keep = typename Beat<Word>::Keep;

  StreamMonitor(StreamPins pins, Scope scope) : pins_(pins), scope_(std::move(scope)) {
    if (!fits(pins.data, Data::kBytes) || !(pins.keep.empty() || fits(pins.keep, Keep::kBytes))) {
      throw std::invalid_argument("the stream's pins are not as wide as its word");
    }
  }

  /// The beat that moves in this cycle, if any. It is valid until the next call.
  const Beat<Word>* sample() {
    const bool was_stalled = stalled();
    if (!handshake_.sample(scope_, *pins_.valid, *pins_.ready)) return nullptr;
    if (!was_stalled) {
      read(beat_);
    } else if (changed()) {
      check_held();
    }
    return stalled() ? nullptr : &beat_;
  }

  [[nodiscard]] bool stalled() const { return handshake_.stalled(); }
  [[nodiscard]] bool free() const { return handshake_.free(); }
  [[nodiscard]] const StreamPins& pins() const { return pins_; }
  [[nodiscard]] const Scope& scope() const { return scope_; }

 private:
  /// Verilator rounds a port's storage up to a whole integer.
  static bool fits(Bytes storage, std::size_t bytes) {
    return storage.size() >= bytes && storage.size() < bytes + 4;
  }

  void read(Beat<Word>& beat) const {
    beat.data = Data::unpack(pins_.data);
    if (!pins_.keep.empty()) beat.keep = Keep::unpack(pins_.keep);
    if (pins_.last != nullptr) beat.last = *pins_.last != 0;
  }

  [[nodiscard]] bool changed() const {
    return std::memcmp(pins_.data.data(), beat_.data.bytes.data(), Data::kBytes) != 0 ||
           (!pins_.keep.empty() && Keep::unpack(pins_.keep) != beat_.keep) ||
           (pins_.last != nullptr && (*pins_.last != 0) != beat_.last);
  }

  [[gnu::cold, gnu::noinline]] void check_held() {
    Beat<Word> now;
    read(now);
    if (now.keep != beat_.keep) {
      scope_
          .fail("axis.tkeep_stable", "keep changed from {} to {} during a stall",
                to_hex(beat_.keep.bytes), to_hex(now.keep.bytes))
          .field("tkeep", to_hex(beat_.keep.bytes), to_hex(now.keep.bytes));
    } else if (now.kept_data() != beat_.kept_data()) {
      Evidence evidence =
          scope_.fail("axis.tdata_stable", "data changed from {} to {} during a stall",
                      to_hex(beat_.data.bytes), to_hex(now.data.bytes));
      if constexpr (requires { Word::kFields; }) {
        evidence.word(Word::kFields, now.data.bytes, beat_.data.bytes);
      } else {
        evidence.differing_bytes(now.kept_data().bytes, beat_.kept_data().bytes);
      }
    }
    if (now.last != beat_.last) {
      scope_.fail("axis.tlast_stable", "last changed to {} during a stall", now.last)
          .field("tlast", beat_.last, now.last);
    }
    beat_ = now;
  }

  StreamPins pins_;
  Handshake handshake_{"axis.tvalid_reset", "axis.tvalid_stable"};
  Beat<Word> beat_;
  Scope scope_;
};

/// Drives words into a design. Idle pins and unkept bytes carry seeded garbage.
template <typename Word>
class StreamSource {
 public:
  using Data = typename Beat<Word>::Data;
  using Keep = typename Beat<Word>::Keep;

  StreamSource(StreamPins pins, const Scope& scope, std::vector<StallRule> stalls = {})
      : monitor_(pins, scope),
        stalls_(std::move(stalls), scope.random("stalls")),
        garbage_(scope.random("garbage")) {
    drive_garbage();
  }

  void send(const Word& word) { queue_.push({.data = word.pack()}); }
  void send(const Beat<Word>& beat) { queue_.push(beat); }

  /// Cuts bytes into beats, with keep and last.
  void send_packet(Bytes bytes) {
    do {
      const std::size_t count = std::min(bytes.size(), Data::kBytes);
      Beat<Word> beat{.last = count == bytes.size()};
      copy_bytes(MutableBytes(beat.data.bytes).first(count), bytes.data());
      for (std::size_t i = count; i < Data::kBytes; ++i) {
        Field{{}, static_cast<unsigned>(i), 1}.set(beat.keep.bytes, 0);
      }
      queue_.push(beat);
      bytes = bytes.subspan(count);
    } while (!bytes.empty());
  }

  /// Whether everything sent has been taken.
  [[nodiscard]] bool idle() const { return queue_.empty(); }

  void drive() {
    // Valid must stay low for the first cycle after reset, and a stalled beat must stay.
    if (!queue_.empty()) {
      if (!monitor_.free()) return;
      if (!stalls_.hold(monitor_.scope().now())) return drive_beat(queue_.front());
    }
    if (*monitor_.pins().valid != 0) drive_garbage();
  }

  const Beat<Word>* sample() {
    const Beat<Word>* taken = monitor_.sample();
    if (taken != nullptr) queue_.pop();
    return taken;
  }

 private:
  void drive_beat(const Beat<Word>& beat) {
    if (beat.keep == Keep::ones()) return write(beat, true);
    Beat<Word> padded = beat;
    padded.data = garbage<Data>();
    for (std::size_t i = 0; i < Data::kBytes; ++i) {
      if (beat.keep.bit(i)) padded.data.bytes[i] = beat.data.bytes[i];
    }
    write(padded, true);
  }

  void drive_garbage() {
    Beat<Word> beat{.data = garbage<Data>()};
    if (!monitor_.pins().keep.empty()) beat.keep = garbage<Keep>();
    if (monitor_.pins().last != nullptr) beat.last = garbage_.chance(0.5);
    write(beat, false);
  }

  template <typename Raw>
  Raw garbage() {
    Raw raw;
    garbage_.scribble(raw.bytes);
    raw.trim();
    return raw;
  }

  void write(const Beat<Word>& beat, bool valid) const {
    const StreamPins& pins = monitor_.pins();
    std::memcpy(pins.data.data(), beat.data.bytes.data(), Data::kBytes);
    if (!pins.keep.empty()) std::memcpy(pins.keep.data(), beat.keep.bytes.data(), Keep::kBytes);
    if (pins.last != nullptr) *pins.last = beat.last ? 1 : 0;
    *pins.valid = valid ? 1 : 0;
  }

  StreamMonitor<Word> monitor_;
  Fifo<Beat<Word>> queue_;

  Stalls stalls_;
  Random garbage_;
};

/// Takes words from a design.
template <typename Word>
class StreamSink {
 public:
  StreamSink(StreamPins pins, const Scope& scope, std::vector<StallRule> stalls = {})
      : monitor_(pins, scope), stalls_(std::move(stalls), scope.random("stalls")) {
    *pins.ready = 0;
  }

  /// `has_room` is for whatever stands behind the sink to push back.
  void drive(bool has_room = true) {
    *monitor_.pins().ready = has_room && !stalls_.hold(monitor_.scope().now(), stalled()) ? 1 : 0;
  }

  const Beat<Word>* sample() { return monitor_.sample(); }
  [[nodiscard]] bool stalled() const { return monitor_.stalled(); }

 private:
  StreamMonitor<Word> monitor_;
  Stalls stalls_;
};

}  // namespace ubft
