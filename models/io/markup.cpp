#include "models/io/markup.hpp"

#include <cctype>

#include "models/io/json.hpp"

namespace ubft {
namespace {

constexpr std::string_view kReplacement = "\ufffd";

std::string as_utf8(std::string_view bytes) { return Json::parse(json_string(bytes)); }

}  // namespace

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string fit_for_xml(std::string_view text) {
  std::string safe;
  for (const char letter : as_utf8(text)) {
    if (letter != '\n' && letter != '\t' && std::iscntrl(static_cast<unsigned char>(letter)) != 0) {
      safe += kReplacement;
    } else {
      safe += letter;
    }
    if (safe.ends_with("\xef\xbf\xbe") || safe.ends_with("\xef\xbf\xbf"))
      safe.back() = kReplacement.back();
  }
  return safe;
}

std::string xml_text(std::string_view text) {
  std::string safe;
  for (const char letter : fit_for_xml(text)) {
    const bool is_markup = std::string_view("<>&\"'\t").find(letter) != std::string_view::npos;
    safe += is_markup ? "&#" + std::to_string(letter) + ';' : std::string(1, letter);
  }
  return safe;
}

}  // namespace ubft
