// Internal. Which of a kernel's streams are the six that a cluster connects.
#pragma once

#include <optional>

#include "sim/init/buses.hpp"

namespace ubft {

struct StreamRole {
  enum class Evidence { kSameName, kPartOfName, kWidth };

  std::string_view key;  // under [ports]
  std::optional<Buses::Stream> stream;
  Evidence evidence = Evidence::kSameName;
};

struct StreamRoles {
  StreamRole input{"input"}, output{"output"}, remote_update{"remoteUpdate"};
  StreamRole meta{"m_axis_tx_meta"}, data{"m_axis_tx_data"}, status{"s_axis_tx_status"};
  std::vector<Buses::Stream> others;

  explicit StreamRoles(std::vector<Buses::Stream> streams);
};

}  // namespace ubft
