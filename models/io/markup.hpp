// Internal. Puts a user's text into JSON, XML and HTML, so that it stays text.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ubft {

/// A JSON string, including its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// Bytes that XML forbids become U+FFFD.
std::string fit_for_xml(std::string_view text);

/// Escapes text for XML or HTML, in an element or a quoted attribute.
std::string xml_text(std::string_view text);

/// A relative path as the target of a link.
std::string url_of(const std::filesystem::path& file);

/// The start of a page that may load nothing and run no script, with the styles of all our pages.
std::string html_head(std::string_view title);

/// An SVG `text` element. `style` is further attributes, and is not escaped.
std::string svg_text(double left, double top, std::string_view words, std::string_view style);

}  // namespace ubft
