#include "sim/trace/waves.hpp"

#include <fmt/core.h>
#include <verilated_fst_c.h>

#include "models/base/error.hpp"
#include "sim/trace/program.hpp"

namespace ubft {
namespace {

const std::filesystem::path& with_known_format(const std::filesystem::path& file) {
  if (extension_of(file) == ".fst" || extension_of(file) == ".vcd") return file;
  throw InputError(fmt::format("{}: a waveform's name must end in .fst or .vcd", file.string()));
}

}  // namespace

Waves::Waves(const std::filesystem::path& file)
    : file_(with_known_format(file)), tracer_(std::make_unique<VerilatedFstC>()) {
  if (extension_of(file) == ".vcd") {
    run_program({"fst2vcd", "--help"}, "gtkwave");  // better to learn now than after the run
    unconverted_.emplace(file.string() + ".tmp");
  }
}

Waves::~Waves() = default;

void Waves::open() {
  tracer_->set_time_unit("1ps");
  tracer_->set_time_resolution("1ps");
  tracer_->open((unconverted_ ? *unconverted_ : file_).draft().c_str());
}

void Waves::dump(Picoseconds time) { tracer_->dump(time); }

void Waves::finish() {
  tracer_->close();
  if (unconverted_) {
    run_program({"fst2vcd", "-f", unconverted_->draft(), "-o", file_.draft()}, "gtkwave");
  }
  file_.commit();
}

}  // namespace ubft
