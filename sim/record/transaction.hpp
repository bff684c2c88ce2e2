#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/words.hpp"
#include "sim/checkers/observer.hpp"

namespace ubft {

class CoreDesign;

/// Internal. A handshake or another event, decoded.
struct Transaction {
  Cycle cycle = 0;
  int replica = 0;
  std::string name;          // of its port or event
  bool has_no_role = false;  // the name is then a stream's own
  /// Every value in which two runs can differ. Unkept and unstrobed bytes are 0.
  std::vector<std::pair<std::string, std::string>> fields;
  std::string text;  // for people

  /// `message` spells out a beat of `m_axis_tx_data`, if the core is known.
  static Transaction of(const Transfer& transfer, const std::string& message);
  /// The transaction belongs to the node where the data landed, or whose request was dropped.
  static Transaction of(const RdmaEvent& event, Clock clock);

  [[nodiscard]] bool is_event(std::string_view prefix) const {
    return !has_no_role && name.starts_with(prefix);
  }

  /// Adds a field to the text too.
  void add(std::string_view field, const std::string& value);
  /// Adds a word as fields of eight bytes, and to the text as one number.
  void add_data(Bytes data, Bytes keep);

  /// In columns: cycle, replica, name and text.
  [[nodiscard]] std::string to_line() const;
  static std::string heading();
};

/// Internal. Selects transactions. An empty list matches everything.
struct TransactionFilter {
  std::vector<int> replicas;
  std::vector<std::string> ports;
  Window window;

  /// What `ports` may hold: the roles, and the two RDMA events.
  static std::vector<std::string_view> port_names();

  [[nodiscard]] bool passes(const Transaction& transaction) const;
};

}  // namespace ubft
