#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "models/base/time.hpp"

namespace ubft {

/// Internal. Sleeping copies of this process, made by fork() in the course of one run. Each can be
/// woken once, to go on from where it was made. A copy holds none of this process's files, and dies
/// with this object or with the process. The idea is that of XiangShan's LightSSS.
class Snapshots {
 public:
  using Message = std::vector<std::string>;
  using Job = std::function<Message(const Message& request)>;

  static constexpr std::size_t kMost = 6;
  /// In cycles of one replica. A fork then takes about a hundredth of the time between two.
  static constexpr std::uint64_t kLeastWork = 200'000;

  explicit Snapshots(std::uint64_t least_work = kLeastWork);
  Snapshots(const Snapshots&) = delete;
  Snapshots& operator=(const Snapshots&) = delete;
  ~Snapshots();

  /// `work` counts what has been simulated so far, which idle cycles add little to.
  [[nodiscard]] bool is_due(std::uint64_t work) const { return work >= due_at_; }
  /// Makes a copy that runs `job` if it is woken. Makes none if the process has a second thread,
  /// which a copy would lack, or if the system refuses.
  void take(Cycle cycle, std::uint64_t work, const Job& job);

  /// Ends the copies from after `cycle`.
  void drop_after(Cycle cycle);

  [[nodiscard]] std::size_t size() const;
  /// The cycle of the copy that wake_before() would wake.
  [[nodiscard]] std::optional<Cycle> latest_before(Cycle cycle) const;

  /// Wakes the latest copy from before `cycle`, and ends all the others. Returns nothing if there
  /// is no such copy, if it dies or its job throws, or on an interrupt.
  std::optional<Message> wake_before(Cycle cycle, const Message& request);

 private:
  class Copy;

  void thin_out();

  std::uint64_t least_work_;
  std::uint64_t due_at_;
  std::list<Copy> copies_;
};

}  // namespace ubft
