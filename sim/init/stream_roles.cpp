#include "sim/init/stream_roles.hpp"

#include "sim/build/strings.hpp"
#include "sim/init/names.hpp"

namespace ubft {
namespace {

using Stream = Buses::Stream;

struct Clues {
  bool is_output;
  unsigned least_width;
  unsigned usual_width;
  /// Parts of a name that suggest the role, strongest first.
  std::vector<std::string_view> parts;
};

const Clues kMeta{true, 160, 256, {"meta", "metadata", "sq", "wqe", "req", "request", "cmd"}};
const Clues kData{true, 8, 512, {"data", "payload", "tx"}};
const Clues kStatus{false, 8, 512, {"status", "completion", "cq"}};
const Clues kUpdate{true, 32, 256, {"remote", "update", "updates"}};
const Clues kOutput{true, 32, 256, {"output", "decision", "decisions", "decided", "reply", "out"}};
const Clues kInput{false, 32, 64, {"input", "proposal", "proposals", "propose", "in"}};

bool fits(const Stream& stream, const Clues& clues) {
  return stream.is_output == clues.is_output && stream.width >= clues.least_width &&
         stream.width % 8 == 0 && !has_part(stream.prefix, {"tcp", "udp", "dma", "mem"});
}

/// Moves to the role the first stream that fits it and passes the test.
template <typename Test>
void take(StreamRole& role, const Clues& clues, StreamRole::Evidence evidence,
          std::vector<Stream>& streams, Test test) {
  const auto found =
      std::ranges::find_if(streams, [&](const Stream& it) { return fits(it, clues) && test(it); });
  if (role.stream || found == streams.end()) return;
  role.stream = *found;
  role.evidence = evidence;
  streams.erase(found);
}

/// HLS adds `_r` to a name that Verilog reserves.
void take_by_name(StreamRole& role, const Clues& clues, std::vector<Stream>& streams) {
  take(role, clues, StreamRole::Evidence::kSameName, streams, [&](const Stream& it) {
    const std::string key = lower_case(role.key);
    return is_one_of(lower_case(it.prefix), {key, key + "_r"});
  });
}

void take_by_part(StreamRole& role, const Clues& clues, std::vector<Stream>& streams) {
  for (const std::string_view part : clues.parts) {
    take(role, clues, StreamRole::Evidence::kPartOfName, streams,
         [&](const Stream& it) { return has_part(it.prefix, {part}); });
  }
}

bool has_one_of_usual_width(const Clues& clues, const std::vector<Stream>& streams) {
  return std::ranges::count_if(streams, [&](const Stream& it) {
           return fits(it, clues) && it.width == clues.usual_width;
         }) == 1;
}

void take_by_width(StreamRole& role, const Clues& clues, std::vector<Stream>& streams) {
  if (!has_one_of_usual_width(clues, streams)) return;
  take(role, clues, StreamRole::Evidence::kWidth, streams,
       [&](const Stream& it) { return it.width == clues.usual_width; });
}

void give_back(StreamRole& role, std::vector<Stream>& streams) {
  if (role.stream) streams.push_back(*role.stream);
  role.stream.reset();
}

}  // namespace

StreamRoles::StreamRoles(std::vector<Stream> streams) : others(std::move(streams)) {
  const std::initializer_list<std::pair<StreamRole*, const Clues*>> roles{
      {&meta, &kMeta}, {&status, &kStatus}, {&remote_update, &kUpdate},
      {&data, &kData}, {&output, &kOutput}, {&input, &kInput}};
  for (const auto& [role, clues] : roles) take_by_name(*role, *clues, others);
  for (const auto& [role, clues] : roles) take_by_part(*role, *clues, others);

  if (data.stream || has_one_of_usual_width(kData, others)) take_by_width(meta, kMeta, others);
  take_by_width(data, kData, others);
  take_by_width(status, kStatus, others);

  // Any kernel may have streams named `in`, `out` or `data`. Keep such guesses only if the related
  // streams were found too.
  for (const auto& [role, clues] : roles) {
    if (!meta.stream && role->evidence != StreamRole::Evidence::kSameName) give_back(*role, others);
  }
  if (!input.stream || !(output.stream || remote_update.stream)) {
    for (StreamRole* role : {&input, &output, &remote_update}) give_back(*role, others);
  }
}

}  // namespace ubft
