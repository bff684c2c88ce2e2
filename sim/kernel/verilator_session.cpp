#include "sim/kernel/verilator_session.hpp"

// clang-format off
#include "sim/kernel/verilator_hooks.hpp"
#include <verilated.h>
// clang-format on

#include <array>
#include <cstdarg>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "models/base/error.hpp"
#include "models/io/files.hpp"
#include "models/io/progress_line.hpp"

namespace ubft {
namespace {

// Mirrors Verilator's own current context, since Verilator passes no context to its hooks.
thread_local VerilatorSession* active_session = nullptr;

}  // namespace

VerilatorSession::VerilatorSession(PowerUp power_up, std::uint64_t seed, bool traced)
    : context_(std::make_unique<VerilatedContext>()) {
  activate();
  context_->threads(1);
  context_->assertOn(true);
  context_->traceEverOn(traced);
  context_->randReset(static_cast<int>(power_up));
  // Avoid seed 0, for which Verilator picks a different seed in every run.
  context_->randSeed(static_cast<int>(Random(seed, "power-up").below(INT32_MAX) + 1));
}

VerilatorSession::~VerilatorSession() {
  if (active_session == this) active_session = nullptr;
}

void VerilatorSession::activate() {
  if (active_session == this) return;
  active_session = this;
  Verilated::threadContextp(context_.get());
}

void VerilatorSession::on_text(std::string_view text) {
  on_contact();
  // An assertion prints "[time] %Error: file:line: Assertion failed in ...", and then stops.
  const std::size_t label = std::min(text.find("%Error: "), text.find("%Fatal: "));
  if (label == std::string_view::npos) {
    ProgressLine::erase();
    fmt::print("{}", text);
    return;
  }
  text.remove_prefix(label + std::string_view("%Error: ").size());
  failed_assertion_ = text.substr(0, text.find_last_not_of('\n') + 1);
}

void VerilatorSession::on_stop(std::string_view task, std::string_view file, int line) {
  on_contact();
  if (failed_assertion_.empty()) {
    failed_assertion_ = fmt::format("{}:{}: the RTL called {}",
                                    std::filesystem::path(file).filename().string(), line, task);
  }
  reports_.push_back(std::exchange(failed_assertion_, {}));
}

void VerilatorSession::flush_reports(const Scope& scope) {
  for (const std::string& report : reports_) scope.fail("rtl.assertion", "{}", report);
  reports_.clear();
}

void rtl_printf(const char* format, ...) {
  std::array<char, 8192> text{};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  if (active_session != nullptr) {
    active_session->on_text(text.data());
  } else {
    fmt::print("{}", text.data());
  }
}

std::uint64_t rtl_time() {
  if (active_session != nullptr) active_session->on_contact();
  return Verilated::threadContextp()->time();
}

std::string find_data_file(const std::string& name) {
  std::string path = active_session != nullptr ? active_session->find_data_file(name) : name;
  note_input(path);
  if (std::filesystem::is_regular_file(path)) return path;
  throw InputError(fmt::format("the RTL reads {}, but there is no file {}", quote(name), path));
}

namespace {

void stop(std::string_view task, const char* file, int line) {
  if (active_session == nullptr) vl_fatal(file, line, "", "stopped outside a VerilatorSession");
  active_session->on_stop(task, file, line);
}

}  // namespace
}  // namespace ubft

void vl_stop_maybe(const char* filename, int linenum, const char* /*hier*/, bool /*maybe*/) {
  ubft::stop("$stop", filename, linenum);
}

// Called for errors such as a malformed data file, or logic that never settles.
void vl_fatal(const char* filename, int linenum, const char* /*hier*/, const char* msg) {
  throw ubft::InputError(
      fmt::format("{}:{}: {}", filename != nullptr ? filename : "", linenum, msg));
}

void vl_finish(const char* filename, int linenum, const char* /*hier*/) {
  ubft::stop("$finish", filename, linenum);
}
