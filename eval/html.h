#pragma once

#include <string>
#include <string_view>

namespace metarnn {

// Text as the content of an HTML or SVG element, or as an attribute's quoted value.
std::string escape_html(std::string_view text);

}  // namespace metarnn
