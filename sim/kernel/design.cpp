#include "sim/kernel/design.hpp"

#include "models/base/error.hpp"
#include "models/base/format.hpp"

namespace ubft {
namespace {

template <typename Item>
const Item& named(std::string_view what, std::string_view name, const std::vector<Item>& items) {
  std::vector<std::string_view> names(items.size());
  std::ranges::transform(items, names.begin(), &Item::name);
  return items[choose(what, name, names)];
}

void require_below(std::string_view key, unsigned index, unsigned count, std::string_view field) {
  if (index < count) return;
  if (count == 1) throw InputError(fmt::format("the field `{}` takes no `{}`", field, key));
  throw InputError(fmt::format("`{}` must be from 0 to {}", key, count - 1));
}

}  // namespace

const MessageKind& CoreTraits::require_message(std::string_view message) const {
  return named("message", message, messages);
}

void CoreTraits::require_edit(std::string_view message, const NodeFault::Edit& edit) const {
  if (edit.field.empty()) {
    if (edit.batch > 0 || edit.proposal > 0)
      throw InputError("`batch` and `proposal` need a `field`");
    return;
  }
  if (message.empty()) throw InputError("`field` needs a `message`");
  const MessageField& field = named("field", edit.field, require_message(message).fields);
  require_below("batch", edit.batch, field.batches, field.name);
  require_below("proposal", edit.proposal, field.proposals, field.name);
  if (edit.to > low_bits(field.width)) {
    throw InputError(fmt::format("the field `{}` has {} bits, so `to` must be at most {}",
                                 field.name, field.width, low_bits(field.width)));
  }
}

}  // namespace ubft
