// When a fault starts and heals. docs/faults.md, "When a fault acts", gives the rules.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "models/base/time.hpp"

namespace ubft {

/// An event at a core's pins. It is a message, unless `view` or `k` is set.
struct Trigger {
  std::optional<int> from;  // the replica at whose pins it happens; by default any

  std::string message;  // empty means any read or write request
  std::optional<int> to;
  std::uint64_t count = 1;

  std::optional<std::uint64_t> view;  // this view or a later one is entered
  std::optional<std::uint32_t> k;     // this decision is given out

  [[nodiscard]] bool is_message() const { return !view && !k; }
  bool operator==(const Trigger&) const = default;
};

/// Internal. A time that is fixed, or that the run finds out. Copies share what it finds.
class Moment {
 public:
  Moment(Picoseconds time) : fixed_(time) {}  // NOLINT(*-explicit-*): a time is a moment
  /// kNever until set() is called.
  static Moment open() {
    Moment moment(kNever);
    moment.found_ = std::make_shared<Picoseconds>(kNever);
    return moment;
  }

  [[nodiscard]] Picoseconds time() const { return found_ ? *found_ : fixed_; }
  [[nodiscard]] bool is_open() const { return found_ != nullptr; }
  /// Only for an open moment.
  void set(Picoseconds time) const { *found_ = time; }

 private:
  Picoseconds fixed_;
  std::shared_ptr<Picoseconds> found_;
};

/// Internal. The time during which something lasts.
struct Span {
  Moment start = 0;
  Moment end = kNever;

  [[nodiscard]] bool holds(Picoseconds time) const {
    return start.time() <= time && time < end.time();
  }
  [[nodiscard]] bool is_always_empty() const {
    return !start.is_open() && !end.is_open() && start.time() >= end.time();
  }
};

/// What starts and heals a fault, between its `at` and its `until`. Only a Cluster acts on these.
struct Triggers {
  std::optional<Trigger> on;
  Picoseconds after = 0;  // from `on` to the start
  std::optional<Trigger> heal_on;
  /// From `heal_on` to the end. Without `heal_on`, from the start to the end.
  std::optional<Picoseconds> heal_after;

  /// Internal. If set, it stands in for `at` and `until`. Each cluster makes its own.
  std::optional<Span> span;

  [[nodiscard]] bool heal() const { return heal_on || heal_after; }
  [[nodiscard]] bool any() const { return on || heal(); }
  /// Internal. Outside a cluster no event comes.
  [[nodiscard]] Span span_within(Picoseconds at, Picoseconds until) const {
    return span ? *span : Span{on ? kNever : at, until};
  }
};

}  // namespace ubft
