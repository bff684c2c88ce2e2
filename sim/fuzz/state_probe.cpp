#include "sim/fuzz/state_probe.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <utility>

#include "models/base/text.hpp"

namespace ubft::fuzz {
namespace {

/// A condition lasts if it holds through a whole stretch of this many samples.
constexpr std::uint64_t kStretch = 256;
constexpr std::uint64_t kMostEncodedStates = 64;

std::string module_of(const std::string& path) { return path.substr(0, path.rfind('.') + 1); }

bool names_a_machine(std::string_view path) {
  const std::string name = lower_case(path.substr(path.rfind('.') + 1));
  const auto holds = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  const bool is_next_value = holds("next") || holds("nxt") || holds("_ns_") || name.ends_with("_d");
  return (holds("state") || holds("fsm")) && !is_next_value;
}

/// States are small numbers, or one-hot. Anything else is data, such as the state of a hash, and
/// all of it counts as one state.
std::uint64_t number_of_state(Bytes bytes) {
  std::uint64_t number = bytes[0];
  int ones = std::popcount(bytes[0]);
  for (std::size_t at = 1; at < bytes.size(); ++at) {
    if (bytes[at] != 0) number = at << 8 | bytes[at];
    ones += std::popcount(bytes[at]);
  }
  return number < kMostEncodedStates || ones == 1 ? number : ~std::uint64_t{0};
}

std::uint64_t word_at(const std::uint8_t* address) {
  std::uint64_t word = 0;
  std::memcpy(&word, address, sizeof(word));
  return word;
}

}  // namespace

StateProbe::StateProbe(const CoreState& state, const CorePins& pins, bool is_copy,
                       FeatureSet& features)
    : status_(pins.status), resets_(pins.resets), is_copy_(is_copy), features_(&features) {
  std::multimap<std::string, std::size_t> machines_in;  // by module
  const std::vector<CoreState::Variable> variables = state.variables();
  for (const auto& [name, bytes] : variables) {
    if (!names_a_machine(name)) continue;
    machines_in.emplace(module_of(name), machines_.size());
    machines_.push_back({label_of(name), bytes});
  }
  for (const auto& [name, bytes] : variables) {
    if (bytes.size() != 1 || names_a_machine(name)) continue;
    add_flag(label_of(name), bytes.data());
    for (auto [it, end] = machines_in.equal_range(module_of(name)); it != end; ++it)
      machines_[it->second].flags.emplace_back(label_of(name), bytes.data());
  }
}

/// A model is aligned to at least a word, so the word around any of its bytes lies within it.
void StateProbe::add_flag(Label label, const std::uint8_t* address) {
  const auto offset = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address) % 8);
  if (words_.empty() || words_.back().address != address - offset)
    words_.push_back({address - offset});
  flags_.push_back({label, words_.size() - 1, 8 * offset});
}

void StateProbe::sample() {
  const auto is_active = [](const CorePins::Reset& it) { return (*it.pin != 0) == it.is_high; };
  if (samples_ == 0 && std::ranges::any_of(resets_, is_active)) {
    for (Word& word : words_) word.value = word_at(word.address);
    for (Machine& machine : machines_) machine.value = number_of_state(machine.bytes);
    return;
  }
  for (Word& word : words_) {
    const std::uint64_t value = word_at(word.address);
    word.moved |= value ^ std::exchange(word.value, value);
  }
  for (Machine& machine : machines_) {
    if (machine.bytes.size() == 1 && machine.bytes[0] == machine.value) continue;
    if (const std::uint64_t value = number_of_state(machine.bytes); value != machine.value)
      move(machine, value);
  }
  if (++samples_ % kStretch == 0) end_stretch();
}

void StateProbe::move(Machine& machine, std::uint64_t value) {
  const Label state = label_of(machine.label, value);
  const Label transition = label_of(machine.state, state);
  features_->add(FeatureKind::kCoverage, transition);
  features_->add(FeatureKind::kSituation, label_of(transition, situation()));
  for (const auto& [flag, address] : machine.flags) {
    features_->add(FeatureKind::kSituation,
                   label_of(transition, flag + std::min<std::uint8_t>(*address, 2)));
  }
  machine.value = value;
  machine.state = state;
  machine.moved = true;
  if (value == 0) return;  // most machines idle in their first state
  for (const Machine& other : machines_) {
    if (other.value != 0 && other.state != 0 && &other != &machine)
      features_->add_pair(FeatureKind::kOverlap, state, other.state);
  }
}

std::uint64_t StateProbe::situation() const {
  return std::min<std::uint64_t>(status_.view.get(), 2) << 3 | (status_.slow.get() != 0 ? 4 : 0) |
         (status_.ignored.get() != 0 ? 2 : 0) | (is_copy_ ? 1 : 0);
}

void StateProbe::end_stretch() {
  // The conditions that have only now begun to last come first, and only they need new pairs.
  lasting_.clear();
  std::size_t fresh = 0;
  const auto judge = [&](Label condition, bool lasts, bool& lasted) {
    if (lasts) lasting_.push_back(condition);
    if (!std::exchange(lasted, lasts) && lasts) std::swap(lasting_[fresh++], lasting_.back());
  };
  for (Flag& flag : flags_) {
    const Word& word = words_[flag.word];
    const bool moved = (word.moved >> flag.shift & 0xff) != 0;
    if (moved && !std::exchange(flag.has_moved, true))
      features_->add(FeatureKind::kCoverage, flag.label);
    judge(flag.label, flag.has_moved && !moved && (word.value >> flag.shift & 0xff) != 0,
          flag.lasts);
  }
  for (Word& word : words_) word.moved = 0;
  for (Machine& machine : machines_) {
    const bool moved = std::exchange(machine.moved, false);
    judge(machine.state, machine.state != 0 && !moved && machine.value != 0, machine.lasts);
  }
  for (std::size_t one = 0; one < fresh; ++one) {
    for (std::size_t other = one; other < lasting_.size(); ++other)
      features_->add_pair(FeatureKind::kLasting, lasting_[one], lasting_[other]);
  }
}

}  // namespace ubft::fuzz
