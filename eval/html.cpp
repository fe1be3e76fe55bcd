#include "eval/html.h"

#include <fmt/core.h>

namespace metarnn {

std::string escape_html(std::string_view text) {
  std::string html;
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      html += c;
    } else {
      html += fmt::format("&#{};", int{c});
    }
  }
  return html;
}

}  // namespace metarnn
