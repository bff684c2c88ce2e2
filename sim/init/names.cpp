#include "sim/init/names.hpp"

#include "sim/build/strings.hpp"

namespace ubft {

bool names_own_number(std::string_view name) {
  const std::string whole = joined(parts_of(name), "");
  for (const std::string mine : {"", "my", "own", "local", "self"}) {
    for (const std::string what : {"", "board", "node", "replica"}) {
      for (const char* number : {"", "id", "idx", "index", "num", "number", "rank"}) {
        if (whole == mine + what + number && !(mine + what).empty() && whole != mine) return true;
      }
    }
  }
  return whole == "id" || whole == "rank";
}

bool names_cluster_size(std::string_view name) {
  std::vector<std::string> parts = parts_of(name);
  std::erase_if(parts, [](const std::string& part) { return is_one_of(part, {"c", "p", "of"}); });
  const std::string whole = joined(parts, "");
  for (const std::string what : {"board", "node", "replica"}) {
    for (const char* number : {"", "n", "num", "number", "total"}) {
      if (whole == number + what + 's' || whole == what + "count") return true;
    }
  }
  return whole == "clustersize";
}

bool names_test_bench(std::string_view module) {
  return has_part(module, {"tb", "testbench", "bench"});
}

}  // namespace ubft
