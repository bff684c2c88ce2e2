#include "sim/cluster/skipped_checks.hpp"

#include <algorithm>

#include "sim/kernel/core_pins.hpp"

namespace ubft {

bool waives(const ClusterOptions& options, Check check) {
  return std::ranges::count(options.waivers, check.name(), &Waiver::check) > 0;
}

Answers answers_of(const CoreTraits& core, const ClusterOptions& options) {
  const bool has_output = core.has(Port::kOutput);
  const bool has_updates = core.has(Port::kRemoteUpdate);
  const bool one_port_has_all = waives(options, "decision.right_port");
  if (has_output && (has_updates || options.replicas == 1)) return Answers::kEveryReplica;
  if (one_port_has_all && (has_output || has_updates)) return Answers::kEveryReplica;
  return has_output ? Answers::kProposer : Answers::kNobody;
}

void skip_checks(Context& context, const CoreTraits& core, const CorePins& pins,
                 const ClusterOptions& options) {
  const Answers answers = answers_of(core, options);
  const auto skip_if = [&](bool lacks, std::initializer_list<std::string_view> checks,
                           std::string_view reason) {
    for (const std::string_view prefix : checks) {
      if (lacks) context.skip(prefix, reason);
    }
  };
  skip_if(answers == Answers::kNobody, {"decision.", "consensus.", "progress.starvation"},
          "the core has no `output`");
  skip_if(
      answers == Answers::kProposer,
      {"decision.k_once", "decision.no_gaps", "decision.right_port", "consensus.agreement",
       "consensus.durable"},
      "the core has no `remoteUpdate`, so `output` is held to its replica's own proposals; if it "
      "carries every decision, waive decision.right_port");
  skip_if(!core.has(Port::kInput),
          {"decision.right_port", "consensus.exactly_once", "consensus.input_order",
           "consensus.no_invented_value", "progress.starvation"},
          "the core has no `input`");
  skip_if(!core.has_k, {"decision.k_rises", "decision.k_once", "decision.no_gaps"},
          "decisions have no `k`");
  skip_if(waives(options, "consensus.agreement") || waives(options, "decision.k_rises") ||
              waives(options, "decision.k_once") || waives(options, "decision.no_gaps"),
          {"consensus.durable"}, "a waiver says that `k` is not a place in one order");
  skip_if(!core.has(Port::kMemory), {"axi."}, "the core has no AXI4 master");

  const CorePort* meta = pins.find(Port::kTxMeta);
  const CorePort* data = pins.find(Port::kTxData);
  skip_if(meta == nullptr, {"meta.", "roce.", "data.keep_matches_len"},
          "the core has no `m_axis_tx_meta`");
  skip_if(
      data == nullptr, {"data.", "meta.len_matches_data"},
      meta == nullptr ? "the core has no `m_axis_tx_meta`" : "the core has no `m_axis_tx_data`");
  skip_if(meta != nullptr && meta->stream.keep.empty() && meta->stream.last == nullptr,
          {"meta.keep_and_last"}, "`m_axis_tx_meta` has no TKEEP or TLAST");
  skip_if(data != nullptr && data->stream.keep.empty(), {"data.keep_matches_len"},
          "`m_axis_tx_data` has no TKEEP");
  skip_if(data != nullptr && data->stream.last == nullptr, {"meta.len_matches_data"},
          "`m_axis_tx_data` has no TLAST, so `len` ends each write; a real stack needs TLAST");
}

}  // namespace ubft
