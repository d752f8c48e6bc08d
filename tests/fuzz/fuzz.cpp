#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "models/lib/base/text.h"

namespace obu::fuzz {

bool run(const Suite& suite, std::string_view input) {
    if (input.empty()) {
        return false;
    }
    const std::vector<char> block(input.begin() + 1, input.end());
    const Target& target = suite.targets[static_cast<unsigned char>(input[0]) % suite.targets.size()];
    return target.check({block.data(), block.size()});
}

void fail(const char* claim, const char* file, int line) {
    throw std::logic_error(std::string(file) + ":" + std::to_string(line) + ": not true: " + claim);
}

void check_refusal(std::string_view message, std::string_view file_name) {
    constexpr std::size_t kMaxLineBytes = 1000;
    std::size_t line_bytes = 0;
    bool is_readable = !message.empty() && message.substr(0, file_name.size()) == file_name;
    for (const char c : message) {
        line_bytes = c == '\n' ? 0 : line_bytes + 1;
        const bool is_control = (c >= 0 && c < ' ' && c != '\n' && c != '\t') || c == '\x7F';
        is_readable = is_readable && !is_control && line_bytes <= kMaxLineBytes;
    }
    if (!is_readable) {
        throw std::logic_error("an unreadable refusal: " + std::string(message));
    }
}

MemoryFile::MemoryFile(std::string_view content) : descriptor_(memfd_create("input", 0)) {
    FUZZ_CHECK(pwrite(descriptor_, content.data(), content.size(), 0) ==
               static_cast<ssize_t>(content.size()));
}

MemoryFile::~MemoryFile() {
    close(descriptor_);
}

std::string saved_on_windows(std::string_view text) {
    if (text.find('\r') != std::string_view::npos || without_bom(text).size() != text.size()) {
        return std::string(text);
    }
    std::string saved = "\xEF\xBB\xBF";
    for (const char c : text) {
        if (c == '\n') {
            saved += '\r';
        }
        saved += c;
    }
    return saved;
}

std::vector<std::string> words_of(std::string_view text) {
    std::istringstream stream{std::string(text)};
    return {std::istream_iterator<std::string>(stream), {}};
}

std::string binary(std::string_view hex) {
    std::string bytes;
    for (const auto& word : words_of(hex)) {
        bytes += as_text(from_hex(word).value());
    }
    return bytes;
}

bool is_inside(ByteSpan part, ByteSpan whole) {
    return part.empty() || (whole.begin() <= part.begin() && part.begin() < whole.end() &&
                            part.size() <= static_cast<std::size_t>(whole.end() - part.begin()));
}

bool is_same(ByteSpan a, ByteSpan b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

}  // namespace obu::fuzz
