#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/bytes.h"
#include "obusim/errors.h"

namespace obu::fuzz {

struct Target {
    std::string_view name;
    /// Whether the parser accepted the input. Any exception is a fault.
    bool (*check)(std::string_view input);
    /// Inputs that it accepts.
    std::vector<std::string> seeds;
    /// Mutated inputs in the short run that is part of the tests.
    unsigned quick_runs;
};

/// One program's work. The first byte of an input chooses the target, which gets the rest.
struct Suite {
    std::vector<Target> targets;
    std::vector<std::string> dictionary;
};

/// Each program defines it.
Suite suite();

/// Gives the target a block of the input's exact size, so that a sanitizer sees a read past either end.
bool run(const Suite& suite, std::string_view input);

[[noreturn]] void fail(const char* claim, const char* file, int line);

/// Holds a refusal to its form: it starts with the file's name, and is short text that a terminal shows as
/// it is.
void check_refusal(std::string_view message, std::string_view file_name);

/// What `parse` returns, or nothing if it refuses the input properly.
template <typename Parse>
auto unless_refused(std::string_view file_name, Parse parse) -> std::optional<decltype(parse())> {
    try {
        return parse();
    } catch (const InputError& error) {
        check_refusal(error.what(), file_name);
        return std::nullopt;
    }
}

/// A file in memory, for the readers that take a path.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view content);
    ~MemoryFile();
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;

    int descriptor() const { return descriptor_; }
    std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

private:
    int descriptor_;
};

/// The text with a byte order mark and CRLF, unless it has a mark or a CR already.
std::string saved_on_windows(std::string_view text);

/// The words between the blanks.
std::vector<std::string> words_of(std::string_view text);

inline ByteSpan as_bytes(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string as_text(ByteSpan bytes) {
    return {bytes.begin(), bytes.end()};
}

/// Throws unless `hex` is pairs of hex digits and blanks.
std::string binary(std::string_view hex);

bool is_inside(ByteSpan part, ByteSpan whole);
bool is_same(ByteSpan a, ByteSpan b);

}  // namespace obu::fuzz

#define FUZZ_CHECK(...) ((__VA_ARGS__) ? void() : obu::fuzz::fail(#__VA_ARGS__, __FILE__, __LINE__))
