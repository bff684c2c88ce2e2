#include "sim/trace/log.hpp"

#include "models/base/format.hpp"
#include "sim/bus/sidebands.hpp"
#include "sim/cluster/options.hpp"
#include "sim/trace/json.hpp"
#include "sim/trace/transaction.hpp"

namespace ubft {
namespace {

std::string hex(std::uint64_t value) { return fmt::format("{:#x}", value); }

/// Most masters lack these, or leave them at 0.
Json with_sidebands(Json fields,
                    std::initializer_list<std::pair<const char*, std::uint64_t>> sidebands) {
  for (const auto& [name, value] : sidebands) {
    if (value != 0) fields[name] = hex(value);
  }
  return fields;
}

Json fields_of(const AxiBurst& burst) {
  return with_sidebands({{"id", burst.id},
                         {"address", hex(burst.address)},
                         {"len", burst.len},
                         {"size", burst.size},
                         {"burst", burst.type}},
                        {{"lock", burst.lock},
                         {"cache", burst.cache},
                         {"prot", burst.prot},
                         {"qos", burst.qos},
                         {"region", burst.region},
                         {"user", burst.user}});
}

}  // namespace

Log::Log(const std::filesystem::path& file, const ClusterOptions& options, const CoreDesign& design,
         bool with_memory, const std::string& settings)
    : file_(file), message_of_(design), clock_(options.profile.clock), with_memory_(with_memory) {
  file_.write(to_line({{"format", kFormat},
                       {"event", "start"},
                       {"version", UBFT_VERSION},
                       {"rtl_hash", design.rtl_hash()},
                       {"replicas", options.replicas},
                       {"seed", options.seed},
                       {"first_k", options.first_k.value_or(design.traits().first_k)},
                       {"profile", options.profile.name},
                       {"clock_ps", clock_.period},
                       {"memory", with_memory},
                       {"settings", settings}}));
}

void Log::on_transfer(const Transfer& transfer) {
  Json line{
      {"cycle", transfer.cycle}, {"replica", transfer.replica}, {"port", name_of(transfer.port)}};
  if (transfer.port == Port::kOther) line["stream"] = transfer.stream;
  if (!transfer.data.empty()) line["data"] = to_hex(transfer.data);
  if (!transfer.keep.empty()) line["keep"] = to_hex(transfer.keep);
  const Role& role = role_of(transfer.port);
  if (role.has_keep || role.layout == nullptr) line["last"] = transfer.last;
  for (const Sideband& sideband : kSidebands) {
    if (transfer.sidebands != nullptr && !(transfer.sidebands->*sideband.value).empty())
      line[sideband.name] = to_hex(transfer.sidebands->*sideband.value);
  }
  if (transfer.slow) line["slow"] = true;
  if (transfer.waited > 0) line["waited"] = transfer.waited;
  const std::string message = message_of_(transfer);
  if (role.layout != nullptr) {
    for (const Field& field : role.layout->fields) {
      const std::uint64_t value = field.get(transfer.data);
      line[std::string(field.name)] = field.shown_in_hex ? Json(hex(value)) : Json(value);
    }
  } else if (!message.empty()) {
    line["message"] = message;
  }
  file_.write(to_line(line));
}

void Log::on_memory(Cycle cycle, int replica, const AxiTransfers& moved) {
  const auto write = [&](std::string_view event, const Json& fields) {
    Json line{{"cycle", cycle}, {"replica", replica}, {"event", event}};
    line.update(fields);
    file_.write(to_line(line));
  };
  if (moved.ar != nullptr) write("axi_ar", fields_of(*moved.ar));
  if (const AxiReadBeat* beat = moved.r) {
    write("axi_r", {{"id", beat->id},
                    {"data", to_hex(beat->data.bytes)},
                    {"resp", beat->response},
                    {"last", beat->last}});
  }
  if (moved.aw != nullptr) write("axi_aw", fields_of(*moved.aw));
  if (const AxiWriteBeat* beat = moved.w) {
    write("axi_w", with_sidebands({{"data", to_hex(beat->data.bytes)},
                                   {"strb", hex(beat->strobe)},
                                   {"last", beat->last}},
                                  {{"user", beat->user}}));
  }
  if (moved.b != nullptr) write("axi_b", {{"id", moved.b->id}, {"resp", moved.b->response}});
}

void Log::on_rdma(const RdmaEvent& event) {
  const bool landed = event.dropped_because.empty();
  Json line{{"cycle", clock_.cycles_in(event.time)},
            {"event", landed ? "rdma_landed" : "rdma_dropped"},
            {"from", event.requester},
            {"to", event.responder},
            {"op", event.op},
            {"raddr", hex(event.raddr)},
            {"len", event.len}};
  if (!landed) line["cause"] = event.dropped_because;
  file_.write(to_line(line));
}

void Log::finish(Cycle cycles, std::string_view digest, std::string_view result) {
  file_.write(
      to_line({{"cycle", cycles}, {"event", "end"}, {"digest", digest}, {"result", result}}));
  file_.commit();
}

}  // namespace ubft
