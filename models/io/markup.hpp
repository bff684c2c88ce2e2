// Internal. Escapes a user's text for JSON, XML and HTML.
#pragma once

#include <string>
#include <string_view>

namespace ubft {

/// A JSON string, including its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// Bytes that XML forbids become U+FFFD.
std::string fit_for_xml(std::string_view text);

/// Escapes text for XML or HTML, in an element or a quoted attribute.
std::string xml_text(std::string_view text);

}  // namespace ubft
