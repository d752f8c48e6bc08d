#pragma once

#include <sstream>
#include <string>

#include "obusim/bytes.h"

namespace obu::test {

/// Hex in groups, where "11*32" is 32 bytes of 0x11.
inline Bytes hex(const std::string& text) {
    Bytes bytes;
    std::istringstream groups(text);
    for (std::string group; groups >> group;) {
        const std::size_t star = group.find('*');
        const Bytes part = from_hex(group.substr(0, star)).value();
        for (int count = star == std::string::npos ? 1 : std::stoi(group.substr(star + 1)); count > 0;
             --count) {
            append(bytes, part);
        }
    }
    return bytes;
}

}  // namespace obu::test
