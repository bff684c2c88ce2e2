#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <vector>

namespace ubft {

/// A queue that allocates only when it outgrows its largest size so far, whereas std::deque keeps
/// allocating as elements pass through. Popped elements are kept, so their buffers are reused too.
template <typename T>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }

  T& operator[](std::size_t index) { return slots_[(head_ + index) & (capacity_ - 1)]; }
  const T& operator[](std::size_t index) const { return slots_[(head_ + index) & (capacity_ - 1)]; }
  T& front() { return slots_[head_]; }
  [[nodiscard]] const T& front() const { return slots_[head_]; }
  T& back() { return (*this)[size_ - 1]; }

  /// Appends an element and returns it. It may hold stale contents, so the caller must overwrite
  /// it.
  T& extend() {
    if (size_ == capacity_) grow();
    return (*this)[size_++];
  }

  void push(const T& value) { extend() = value; }

  /// Throws if the queue is empty. That can happen when something else drives a transactor's valid
  /// pin, since transactors pop on every handshake.
  void pop() {
    if (size_ == 0) throw std::logic_error("a word was taken that was never queued");
    head_ = (head_ + 1) & (capacity_ - 1);
    --size_;
  }

  void pop_back() { --size_; }
  void clear() { size_ = 0; }

 private:
  [[gnu::noinline]] void grow() {
    std::rotate(slots_.begin(), slots_.begin() + static_cast<std::ptrdiff_t>(head_), slots_.end());
    head_ = 0;
    capacity_ = std::max<std::size_t>(4, capacity_ * 2);
    slots_.resize(capacity_);
  }

  std::vector<T> slots_;
  std::size_t capacity_ = 0;  // a power of two
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};

}  // namespace ubft
