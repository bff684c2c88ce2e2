#include "sim/record/log_reader.hpp"

#include <nlohmann/json.hpp>
#include <system_error>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/text.hpp"
#include "models/io/toml_table.hpp"
#include "sim/bus/pin_finder.hpp"
#include "sim/bus/sidebands.hpp"
#include "sim/record/log.hpp"

namespace ubft {
namespace {

using nlohmann::json;

constexpr std::uint64_t kLargestNumber = INT64_MAX;

std::uint64_t number(const json& line, const char* key, std::uint64_t max = kLargestNumber) {
  const auto value = line.find(key);
  if (value == line.end() || !value->is_number_unsigned() || *value > max) {
    throw InputError(fmt::format("`{}` must be a whole number from 0 to {}", key, max));
  }
  return *value;
}

std::string text(const json& line, const char* key) {
  const auto value = line.find(key);
  if (value == line.end() || !value->is_string())
    throw InputError(fmt::format("`{}` must be text", key));
  return *value;
}

bool is(const json& line, const char* key, const json& wanted) {
  const auto value = line.find(key);
  return value != line.end() && *value == wanted;
}

std::vector<std::uint8_t> word(const json& line, const char* key, std::size_t bytes) {
  std::vector<std::uint8_t> bits(bytes);
  from_hex(text(line, key), bits);
  return bits;
}

/// The word under `key`, as wide as it is written and at least `least` bytes. With `least` at 0, a
/// missing key gives an empty word.
std::vector<std::uint8_t> whole_word(const json& line, const char* key, std::size_t least = 0) {
  if (least == 0 && !line.contains(key)) return {};
  const std::size_t written = (std::max<std::size_t>(text(line, key).size(), 3) - 1) / 2;
  // A decision that was given its `k` can be a little wider than any port.
  const std::size_t most = PinFinder::kWidest / 8 + sizeof(Decision::k);
  return word(line, key, std::clamp(written, least, most));
}

LogReader::Start read_start(const json& line) {
  if (!is(line, "event", "start") || !line.contains("format")) {
    throw InputError(
        "this is not a log: `run --log` writes JSON Lines in UTF-8 that begin with a `start` "
        "event");
  }
  if (number(line, "format") != Log::kFormat) {
    throw InputError(fmt::format("the log has format {}, but this release reads format {}",
                                 number(line, "format"), Log::kFormat));
  }
  LogReader::Start start{.replicas = static_cast<int>(number(line, "replicas", kMostReplicas)),
                         .clock = {number(line, "clock_ps", kMicrosecond)},
                         .has_memory = is(line, "memory", true),
                         .rtl_hash = text(line, "rtl_hash")};
  if (start.replicas == 0 || start.clock.period == 0)
    throw InputError("`replicas` and `clock_ps` cannot be 0");
  start.settings = line.contains("settings")
                       ? text(line, "settings")
                       : fmt::format("replicas = {}\nseed = {}\nfirst_k = {}\nprofile = {}\n",
                                     start.replicas, number(line, "seed"), number(line, "first_k"),
                                     toml_string(text(line, "profile")));
  return start;
}

constexpr std::uint64_t kMostOtherNodes = 10;

LogReader::Entry read_handshake(const json& line, Cycle cycle, int replica) {
  const auto port =
      static_cast<Port>(choose("port", text(line, "port"), {kPortNames.begin(), kPortNames.end()}));
  if (port == Port::kMemory) throw InputError("`m_axi` is no stream: its lines are events");
  const Role& role = role_of(port);
  const bool may_be_wider = role.layout != nullptr || port == Port::kOther;
  const std::vector<std::uint8_t> data =
      may_be_wider ? whole_word(line, "data", role.word) : word(line, "data", role.word);
  const std::vector<std::uint8_t> keep = line.contains("keep")
                                             ? word(line, "keep", (data.size() + 7) / 8)
                                             : std::vector<std::uint8_t>();
  Sidebands sidebands;
  for (const Sideband& it : kSidebands) sidebands.*it.value = whole_word(line, it.name);
  const std::string stream = port == Port::kOther ? text(line, "stream") : "";
  const Transfer transfer{.cycle = cycle,
                          .replica = replica,
                          .port = port,
                          .data = data,
                          .keep = keep,
                          .last = !is(line, "last", false),
                          .sidebands = &sidebands,
                          .stream = stream};
  LogReader::Entry entry{
      Transaction::of(transfer, line.contains("message") ? text(line, "message") : "")};
  if (port == Port::kInput) {
    entry.proposal = {replica,
                      cycle - (line.contains("waited") ? number(line, "waited", cycle) : 0),
                      Proposal::unpack(data)};
  }
  return entry;
}

Transaction read_event(const json& line, Cycle cycle, int replica) {
  Transaction event{cycle, replica, text(line, "event")};
  for (const char* key :
       {"from", "to", "op", "raddr", "id", "address", "len", "size", "burst", "lock", "cache",
        "prot", "qos", "region", "user", "strb", "resp", "last", "cause"}) {
    const auto value = line.find(key);
    if (value == line.end() || value->is_structured()) continue;
    event.add(key, value->is_string() ? value->get<std::string>() : value->dump());
  }
  if (line.contains("data")) {
    event.add_data(word(line, "data", Payload::kBytes),
                   line.contains("strb") ? word(line, "strb", Payload::kBytes / 8)
                                         : std::vector<std::uint8_t>());
  }
  return event;
}

LogReader::Entry read_entry(const json& line, int replicas) {
  const Cycle cycle = number(line, "cycle");
  const char* owner = "replica";
  if (line.contains("raddr") && !line.contains("port")) {
    owner = is(line, "event", "rdma_landed") && is(line, "op", Meta::kWrite) ? "to" : "from";
  }
  // Memory nodes and copies of replicas come after the replicas.
  const auto replica = static_cast<int>(
      number(line, owner, static_cast<std::uint64_t>(replicas) + kMostOtherNodes - 1));
  return line.contains("port") ? read_handshake(line, cycle, replica)
                               : LogReader::Entry{read_event(line, cycle, replica)};
}

}  // namespace

LogReader::LogReader(const std::filesystem::path& file)
    : name_(file), stream_(file, std::ios::binary) {
  if (stream_.peek(); !stream_.good() && !stream_.eof()) {
    throw InputError(
        fmt::format("{}: cannot read: {}", name_, std::generic_category().message(errno)));
  }
  const std::string_view line = read_line(kLongestFirstLine);
  try {
    start_ = read_start(json::parse(line, nullptr, false));
  } catch (const InputError& error) {
    refuse(error.what());
  }
}

std::optional<LogReader::Entry> LogReader::next() {
  if (ended_) return {};
  const std::string_view line = read_line(kLongestLine);
  const json parsed = json::parse(line, nullptr, false);
  if (!parsed.is_object()) {
    refuse(stream_.eof() ? "the log is cut short: it has no `end` event"
                         : "this line is not a JSON object");
  }
  try {
    if (!is(parsed, "event", "end")) {
      Entry entry = read_entry(parsed, start_.replicas);
      entry.line = line;
      return entry;
    }
    if (parsed.contains("result") && text(parsed, "result") != "pass")
      cut_off_at_ = number(parsed, "cycle");
  } catch (const InputError& error) {
    refuse(error.what());
  }
  if (!read_line(kLongestFirstLine).empty()) refuse("this line comes after the log's `end` event");
  ended_ = true;
  return {};
}

std::string_view LogReader::read_line(std::size_t longest) {
  buffer_.resize(std::max(buffer_.size(), longest + 1));
  while (!stream_.eof()) {
    stream_.getline(buffer_.data(), static_cast<std::streamsize>(longest + 1));
    if (stream_.gcount() > 0) ++line_number_;
    if (stream_.fail() && !stream_.eof()) {
      refuse(fmt::format("this line is longer than {} KiB, the limit in a log", longest >> 10));
    }
    const auto length = static_cast<std::size_t>(stream_.gcount()) - (stream_.eof() ? 0 : 1);
    if (const auto line = trimmed(without_byte_order_mark({buffer_.data(), length})); !line.empty())
      return line;
  }
  return {};
}

void LogReader::refuse(std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", name_, std::max<std::size_t>(line_number_, 1), cause));
}

}  // namespace ubft
