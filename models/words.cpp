#include "models/words.hpp"

#include <fmt/format.h>

#include <ostream>
#include <utility>
#include <vector>

#include "models/base/error.hpp"

namespace ubft {
namespace {

/// Takes the values in the order of Word::kFields.
template <typename Word, typename... Values>
Bits<Word::kWidth> pack_fields(Values... values) {
  static_assert(sizeof...(values) == Word::kFields.size());
  Bits<Word::kWidth> word;
  std::size_t index = 0;
  (Word::kFields[index++].set(word.bytes, values), ...);
  return word;
}

template <typename Word, typename... Values>
void unpack_fields(Bytes word, Values&... values) {
  static_assert(sizeof...(values) == Word::kFields.size());
  std::size_t index = 0;
  ((values = static_cast<Values>(Word::kFields[index++].get(word))), ...);
}

template <typename Word>
std::ostream& print(std::ostream& out, const Word& word) {
  return out << '{' << Word::kLayout.describe(word.pack().bytes) << '}';
}

}  // namespace

std::string Layout::describe(Bytes word) const {
  std::vector<std::string> parts;
  std::vector<std::uint8_t> reserved(word.begin(), word.end());
  for (const Field& field : fields) {
    parts.push_back(field.shown_in_hex ? fmt::format("{}={:#x}", field.name, field.get(word))
                                       : fmt::format("{}={}", field.name, field.get(word)));
    field.set(reserved, 0);
  }
  if (!reserved_is_zero(word)) parts.push_back("reserved=" + to_hex(reserved));
  return fmt::to_string(fmt::join(parts, " "));
}

const Layout& find_layout(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Layout* layout :
       {&Meta::kLayout, &Proposal::kLayout, &Decision::kLayout, &Status::kLayout}) {
    if (layout->name == name) return *layout;
    names.push_back(layout->name);
  }
  throw InputError(unknown_name("kind of word", name, names));
}

Bits<Proposal::kWidth> Proposal::pack() const { return pack_fields<Proposal>(value, group); }
Bits<Decision::kWidth> Decision::pack() const { return pack_fields<Decision>(m, k); }
Bits<Meta::kWidth> Meta::pack() const { return pack_fields<Meta>(op, qpn, laddr, raddr, len); }
Bits<Status::kWidth> Status::pack() const {
  return pack_fields<Status>(kind, status, op, qpn, len, request);
}

Proposal Proposal::unpack(Bytes word) {
  Proposal it;
  unpack_fields<Proposal>(word, it.value, it.group);
  return it;
}

Decision Decision::unpack(Bytes word) {
  Decision it;
  unpack_fields<Decision>(word, it.m, it.k);
  return it;
}

Meta Meta::unpack(Bytes word) {
  Meta it;
  unpack_fields<Meta>(word, it.op, it.qpn, it.laddr, it.raddr, it.len);
  return it;
}

Status Status::unpack(Bytes word) {
  Status it;
  unpack_fields<Status>(word, it.kind, it.status, it.op, it.qpn, it.len, it.request);
  return it;
}

std::ostream& operator<<(std::ostream& out, const Proposal& word) { return print(out, word); }
std::ostream& operator<<(std::ostream& out, const Decision& word) { return print(out, word); }
std::ostream& operator<<(std::ostream& out, const Meta& word) { return print(out, word); }
std::ostream& operator<<(std::ostream& out, const Status& word) { return print(out, word); }

}  // namespace ubft
