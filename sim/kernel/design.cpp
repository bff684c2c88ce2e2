#include "sim/kernel/design.hpp"

#include "models/base/error.hpp"

namespace ubft {

void CoreTraits::require_message(std::string_view message, std::string_view field) const {
  if (message.empty() && !field.empty()) throw InputError("`field` needs a `message`");
  if (message.empty()) return;
  std::vector<std::string_view> names(messages.size());
  std::ranges::transform(messages, names.begin(), &MessageKind::name);
  const MessageKind& found = messages[choose("message", message, names)];
  if (!field.empty()) choose("field", field, found.fields);
}

}  // namespace ubft
