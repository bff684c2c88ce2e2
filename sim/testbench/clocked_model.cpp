#include "sim/testbench/clocked_model.hpp"

#include <verilated.h>

#include <algorithm>

namespace ubft {
namespace {

const PortList& with_inputs_cleared(const PortList& ports) {
  for (const ModelPort& port : ports) {
    if (port.is_input) std::ranges::fill(port.storage, 0);
  }
  return ports;
}

}  // namespace

ClockedModel::ClockedModel(const BenchDesign& design, const BenchOptions& options)
    : session_(options.power_up, options.seed, !options.waves.empty()),
      model_(design.make(session_.context())),
      clocks_(with_inputs_cleared(model_->ports()), options) {
  if (options.waves.empty()) return;
  if (!design.can_trace) throw InputError("waves need the argument TRACE of ubft_verilate()");
  waves_.emplace(options.waves).open([&](VerilatedFstC& tracer) { model_->trace(tracer); });
}

ClockedModel::~ClockedModel() { session_.activate(); }

void ClockedModel::eval(bool at_edges) {
  session_.activate();
  if (at_edges) {
    next_dump_ = clocks_.next().time;
    session_.context().time(next_dump_);
    clocks_.advance();
  }
  model_->eval();
  // A file holds one value for each time, so a change between edges shows a picosecond later.
  if (waves_ && next_dump_ < clocks_.next().time) waves_->dump(next_dump_++);
}

void ClockedModel::judge_assertions(bool on) { session_.context().assertOn(on); }

void ClockedModel::finish_waves() {
  if (!waves_) return;
  session_.activate();
  waves_->dump(clocks_.next().time);  // or a viewer would give the last values no width
  waves_->finish();
  waves_.reset();
}

}  // namespace ubft
