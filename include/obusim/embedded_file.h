#pragma once

#include <string_view>
#include <vector>

namespace obu {

/// A text file that is built into the program.
struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

}  // namespace obu
