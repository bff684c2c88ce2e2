#include "sim/bus/axi_memory.hpp"

#include "sim/bus/axi_port.hpp"

namespace ubft {

AxiMemory::AxiMemory(const AxiPins& pins, Memory& memory, const Scope& scope,
                     const AxiMemoryOptions& options)
    : port_(std::make_unique<AxiPort>(pins, memory, scope, options)) {}

AxiMemory::AxiMemory(const AxiMemory& other) : port_(std::make_unique<AxiPort>(*other.port_)) {}
AxiMemory::AxiMemory(AxiMemory&& other) noexcept = default;
AxiMemory::~AxiMemory() = default;

AxiMemory& AxiMemory::operator=(AxiMemory other) noexcept {
  port_.swap(other.port_);
  return *this;
}

void AxiMemory::drive() { port_->drive(); }
AxiTransfers AxiMemory::sample() { return port_->sample(); }
void AxiMemory::sample_in_reset() { port_->sample_in_reset(); }

}  // namespace ubft
