#pragma once

#include <string>

namespace obu {

/// A CSV cell that a spreadsheet shows as text: quoted where needed, and with an apostrophe before what it
/// would take for a formula.
std::string csv_text(std::string text);

}  // namespace obu
