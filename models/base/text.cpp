#include "models/base/text.hpp"

#include <cctype>
#include <nlohmann/json.hpp>

namespace ubft {
namespace {

constexpr std::string_view kReplacement = "\ufffd";

std::string as_utf8(std::string_view bytes) {
  using Json = nlohmann::json;
  return Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace));
}

bool is_control(unsigned char letter) { return letter < ' ' || letter == 0x7f; }

}  // namespace

std::string xml_text(std::string_view text) {
  std::string safe;
  for (const char letter : as_utf8(text)) {
    if (std::string_view("<>&\"'\t").find(letter) != std::string_view::npos) {
      safe += "&#" + std::to_string(letter) + ';';
    } else if (letter != '\n' && is_control(static_cast<unsigned char>(letter))) {
      safe += kReplacement;
    } else {
      safe += letter;
    }
    if (safe.ends_with("\xef\xbf\xbe") || safe.ends_with("\xef\xbf\xbf"))
      safe.back() = kReplacement.back();
  }
  return safe;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+./:,@").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(safe, is_control, '?');
  return safe;
}

}  // namespace ubft
