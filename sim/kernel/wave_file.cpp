#include "sim/kernel/wave_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <verilated_fst_c.h>

#include <array>
#include <cstring>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/program.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

const fs::path& with_known_format(const fs::path& file) {
  if (extension_of(file) == ".fst" || extension_of(file) == ".vcd") return file;
  throw InputError(fmt::format("{}: a waveform's name must end in .fst or .vcd", file.string()));
}

/// The FST writers do not check that they got their buffer or the temporary files that they map,
/// and would die of a signal without them. So check for both beforehand.
void require_room_for(const fs::path& waves) {
  constexpr off_t kMappedBytes = 256 << 10;
  constexpr std::size_t kBufferBytes = 160 << 20;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> trial(std::tmpfile(), std::fclose);
  if (!trial || posix_fallocate(fileno(trial.get()), 0, kMappedBytes) != 0)
    throw EnvironmentError(waves.string() +
                           ": cannot write its temporary files; is the disk full?");
  void* buffer =
      mmap(nullptr, kBufferBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (buffer == MAP_FAILED) throw std::bad_alloc();
  munmap(buffer, kBufferBytes);
}

/// The FST writers ignore failed writes, so check the file. It is a chain of blocks, each with a
/// type and a big-endian length. It is complete if the chain ends exactly at the end of the file
/// and includes the hierarchy, which is written last.
bool is_whole_fst(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  const std::uint64_t size = fs::file_size(file);
  bool has_hierarchy = false;
  std::uint64_t at = 0;
  for (std::array<char, 9> head{}; at < size && stream.read(head.data(), head.size());) {
    std::uint64_t length = 0;
    std::memcpy(&length, &head[1], sizeof(length));
    has_hierarchy |= head[0] == 4 || head[0] == 6 || head[0] == 7;  // in one of three packings
    at += 1 + std::min(__builtin_bswap64(length), size);
    stream.seekg(static_cast<std::streamoff>(at));
  }
  return at == size && has_hierarchy;
}

}  // namespace

WaveFile::WaveFile(const fs::path& file)
    : name_(with_known_format(file)), file_(file), tracer_(std::make_unique<VerilatedFstC>()) {
  if (extension_of(file) == ".vcd") {
    run_program({"fst2vcd", "--help"}, "gtkwave");  // fail before the run if it is missing
  }
  // The FST writers seek, and delete any file in their way. For a pipe or a device, write a scratch
  // file and copy it afterwards.
  if (extension_of(file) == ".vcd" || file_.is_direct()) scratch_.emplace(file.string() + ".tmp");
}

WaveFile::~WaveFile() = default;

void WaveFile::open(const std::function<void(VerilatedFstC&)>& attach_models) {
  require_room_for(name_);
  attach_models(*tracer_);
  tracer_->set_time_unit("1ps");
  tracer_->set_time_resolution("1ps");
  tracer_->open(fst().c_str());
}

void WaveFile::dump(Picoseconds time) { tracer_->dump(time); }

void WaveFile::finish() {
  tracer_->close();
  if (!is_whole_fst(fst())) {
    throw EnvironmentError(name_.string() + ": cannot write all of it; is the disk full?");
  }
  if (extension_of(name_) == ".vcd") {
    run_program({"fst2vcd", "-f", fs::absolute(fst())}, "gtkwave", &file_);
  } else if (scratch_) {
    run_program({"cat", fs::absolute(fst())}, "coreutils", &file_);
  }
  file_.commit();
}

}  // namespace ubft
