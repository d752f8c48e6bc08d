#include "models/lib/files/csv_text.h"

namespace obu {

std::string csv_text(std::string text) {
    // Some spreadsheets drop the blanks and line ends before a formula.
    const auto first = text.find_first_not_of(" \t\r\n");
    if (text.find_first_of("\t\r") == 0 ||
        (first != std::string::npos && text.find_first_of("=+-@") == first)) {
        text.insert(0, "'");
    }
    if (text.find_first_of(",;\"\t\r\n") == std::string::npos) {
        return text;
    }
    std::string quoted = "\"";
    for (const char c : text) {
        quoted.append(c == '"' ? 2 : 1, c);
    }
    return quoted + '"';
}

}  // namespace obu
