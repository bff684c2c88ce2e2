#include "sim/record/log.hpp"

#include "models/base/format.hpp"
#include "models/io/markup.hpp"
#include "sim/bus/sidebands.hpp"
#include "sim/record/transaction.hpp"

namespace ubft {
namespace {

/// One flat JSON object. A log has millions, so none is built as a tree first.
class LogLine {
 public:
  LogLine& number(std::string_view key, std::uint64_t value) {
    return add(key, std::to_string(value));
  }
  LogLine& node(std::string_view key, int value) { return add(key, std::to_string(value)); }
  LogLine& flag(std::string_view key, bool value) { return add(key, value ? "true" : "false"); }
  /// For names and digits of our own, which need no escapes.
  LogLine& word(std::string_view key, std::string_view value) {
    return add(key, fmt::format("\"{}\"", value));
  }
  LogLine& hex(std::string_view key, std::uint64_t value) {
    return add(key, fmt::format("\"{:#x}\"", value));
  }
  /// For a sideband, which most masters lack or leave at 0.
  LogLine& hex_if_set(std::string_view key, std::uint64_t value) {
    return value != 0 ? hex(key, value) : *this;
  }
  LogLine& text(std::string_view key, std::string_view value) {
    return add(key, json_string(value));
  }

  void write_to(OutputFile& file) { file.write(text_ += "}\n"); }

 private:
  [[gnu::noinline]] LogLine& add(std::string_view key, std::string_view value) {
    text_.append(text_.empty() ? "{\"" : ",\"").append(key).append("\":").append(value);
    return *this;
  }

  std::string text_;
};

void write_burst(LogLine line, const AxiBurst& burst, OutputFile& file) {
  line.number("id", burst.id).hex("address", burst.address).number("len", burst.len);
  line.number("size", burst.size).number("burst", static_cast<unsigned>(burst.type));
  line.hex_if_set("lock", burst.lock).hex_if_set("cache", burst.cache);
  line.hex_if_set("prot", burst.prot).hex_if_set("qos", burst.qos);
  line.hex_if_set("region", burst.region).hex_if_set("user", burst.user).write_to(file);
}

}  // namespace

Log::Log(const std::filesystem::path& file, const Heading& run, const CoreDesign& design)
    : file_(file), message_of_(design), clock_(run.clock), with_memory_(run.with_memory) {
  LogLine line;
  line.number("format", kFormat).word("event", "start").word("version", UBFT_VERSION);
  line.word("rtl_hash", design.rtl_hash()).node("replicas", run.replicas);
  line.number("seed", run.seed).number("first_k", run.first_k).text("profile", run.profile);
  line.number("clock_ps", clock_.period).flag("memory", with_memory_);
  line.text("settings", run.settings).write_to(file_);
}

void Log::on_transfer(const Transfer& transfer) {
  const Role& role = role_of(transfer.port);
  LogLine line;
  line.number("cycle", transfer.cycle).node("replica", transfer.replica).word("port", role.name);
  if (transfer.port == Port::kOther) line.text("stream", transfer.stream);
  if (!transfer.data.empty()) line.word("data", to_hex(transfer.data));
  if (!transfer.keep.empty()) line.word("keep", to_hex(transfer.keep));
  if (role.has_keep || role.layout == nullptr) line.flag("last", transfer.last);
  for (const Sideband& sideband : kSidebands) {
    if (transfer.sidebands != nullptr && !(transfer.sidebands->*sideband.value).empty())
      line.word(sideband.name, to_hex(transfer.sidebands->*sideband.value));
  }
  if (transfer.slow) line.flag("slow", true);
  if (transfer.waited > 0) line.number("waited", transfer.waited);
  const std::string message = message_of_(transfer);
  if (role.layout != nullptr) {
    for (const Field& field : role.layout->fields) {
      const std::uint64_t value = field.get(transfer.data);
      field.shown_in_hex ? line.hex(field.name, value) : line.number(field.name, value);
    }
  } else if (!message.empty()) {
    line.text("message", message);
  }
  line.write_to(file_);
}

void Log::on_memory(Cycle cycle, int replica, const AxiTransfers& moved) {
  const auto begin = [&](std::string_view event) {
    return LogLine().number("cycle", cycle).node("replica", replica).word("event", event);
  };
  if (moved.ar != nullptr) write_burst(begin("axi_ar"), *moved.ar, file_);
  if (const AxiReadBeat* beat = moved.r) {
    LogLine line = begin("axi_r").number("id", beat->id).word("data", to_hex(beat->data.bytes));
    line.number("resp", static_cast<unsigned>(beat->response))
        .flag("last", beat->last)
        .write_to(file_);
  }
  if (moved.aw != nullptr) write_burst(begin("axi_aw"), *moved.aw, file_);
  if (const AxiWriteBeat* beat = moved.w) {
    LogLine line = begin("axi_w").word("data", to_hex(beat->data.bytes)).hex("strb", beat->strobe);
    line.flag("last", beat->last).hex_if_set("user", beat->user).write_to(file_);
  }
  if (moved.b != nullptr) {
    LogLine line = begin("axi_b").number("id", moved.b->id);
    line.number("resp", static_cast<unsigned>(moved.b->response)).write_to(file_);
  }
}

void Log::on_rdma(const RdmaEvent& event) {
  const bool landed = event.dropped_because.empty();
  LogLine line;
  line.number("cycle", clock_.cycles_in(event.time))
      .word("event", landed ? "rdma_landed" : "rdma_dropped");
  line.node("from", event.requester).node("to", event.responder).number("op", event.op);
  line.hex("raddr", event.raddr).number("len", event.len);
  if (!landed) line.text("cause", event.dropped_because);
  line.write_to(file_);
}

void Log::finish(Cycle cycles, std::string_view digest, std::string_view result) {
  LogLine line;
  line.number("cycle", cycles).word("event", "end").word("digest", digest).word("result", result);
  line.write_to(file_);
  file_.commit();
}

}  // namespace ubft
