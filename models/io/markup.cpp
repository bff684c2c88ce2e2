#include "models/io/markup.hpp"

#include <cctype>

#include "models/base/format.hpp"
#include "models/io/json.hpp"

namespace ubft {
namespace {

constexpr std::string_view kReplacement = "\ufffd";

constexpr std::string_view kBeforeTitle = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>)";

constexpr std::string_view kAfterTitle = R"(</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
table { border-collapse: collapse; margin: .5rem 0 }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #ddd }
th:first-child, td:first-child, .words { text-align: left; overflow-wrap: anywhere }
pre { background: #f4f4f4; padding: .5rem; white-space: pre-wrap; overflow-wrap: anywhere }
svg { max-width: 100%; height: auto; vertical-align: middle }
summary { cursor: pointer }
.pass { color: #00704a } .fail, .incomplete, .interrupted { color: #c0300a } .skip, small { color: #666 }
</style>
)";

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

std::string url_of(const std::filesystem::path& file) {
  std::string url;
  for (const unsigned char letter : file.string()) {
    const bool is_plain =
        std::isalnum(letter) != 0 || letter == '/' || letter == '.' || letter == '-';
    url += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return url;
}

std::string html_head(std::string_view title) {
  return fmt::format("{}{}{}", kBeforeTitle, xml_text(title), kAfterTitle);
}

std::string svg_text(double left, double top, std::string_view words, std::string_view style) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", left, top, style,
                     xml_text(words));
}

}  // namespace ubft
