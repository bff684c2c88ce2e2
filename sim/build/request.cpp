#include "sim/build/request.hpp"

#include "models/io/files.hpp"
#include "sim/build/strings.hpp"

namespace ubft {

Request Request::read(const std::filesystem::path& file) {
  Request request;
  const std::string text = read_file(file, 16 << 20);
  for (const std::string_view line : split_at('\n', text)) {
    const std::string_view key = line.substr(0, line.find(' '));
    const std::string value(between(line, " ", "\n"));
    if (key == "VERILATOR") request.verilator = value;
    if (key == "BASE") request.rtl.base = value;
    if (key == "TOP") request.rtl.top = value;
    if (key == "SOURCES") request.rtl.add_source(request.rtl.base / value);
    if (key == "INCLUDE_DIRS") request.rtl.add_include_folder(request.rtl.base / value);
    if (key == "DEFINES") request.rtl.options.push_back("-D" + value);
    if (key == "PARAMETERS") request.rtl.options.push_back("-G" + value);
    if (key == "VERILATOR_OPTIONS") request.rtl.options.push_back(value);
    if (key == "EMPTY_MODULES") request.rtl.empty_modules.push_back(value);
    if (key == "OPTIONS") request.model_options.push_back(value);
    if (key == "CLASS") request.name = value;
    if (key == "CORE") request.core = value;
    if (key == "TIMERS") request.timers = value;
    if (key == "PLANTED") request.planted = value;
    if (key == "ENGINE") request.engine = value;
    if (key == "REPLICAS") request.replicas = std::stoi(value);
  }
  return request;
}

}  // namespace ubft
