#include "sw/assembler/image.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/processors/picoblaze/instruction_set.h"
#include "obusim/errors.h"
#include "sw/assembler/literals.h"

namespace obu {
namespace {

using psm::LineError;
using psm::Token;

class ImageReader {
public:
    void read_line(std::string_view line) {
        auto rest = Token{line, 1}.part(0, std::min(line.find("//"), line.find(';')));
        while (!rest.text.empty()) {
            const auto end = rest.text.find_first_of(" \t");
            read_item(rest.part(0, end));
            rest = rest.part(end);
        }
    }

    std::vector<std::uint32_t> words;

private:
    void read_item(const Token& item) {
        if (item.starts_with(':')) {
            throw LineError(item, "this is Intel HEX; a KCPSM6 image has one word of five hex digits a line");
        }
        const bool is_address = item.starts_with('@');
        const auto value = psm::parse_digits(item.text.substr(is_address ? 1 : 0), 16);
        if (is_address) {
            if (!value || *value >= psm::kAddressSpace || *value < words.size()) {
                throw LineError(item, fmt::format("expected a hex address from {:03X} to FFF", words.size()));
            }
            words.resize(*value);
            return;
        }
        // A shorter word is the sign of a cut-off file, or of another processor's image.
        if (!value || item.text.size() < 5 || *value > psm::kWordMask) {
            throw LineError(
                item, fmt::format("{} is not a word of five hex digits, from 00000 to 3FFFF", item.quoted()));
        }
        if (words.size() == psm::kAddressSpace) {
            throw LineError(item, fmt::format("an image has at most {} words", psm::kAddressSpace));
        }
        words.push_back(*value);
    }
};

/// The vendor's assembler writes 4096 words whatever the memory's size, and pads with zero or the
/// DEFAULT_JUMP.
void drop_padding(std::vector<std::uint32_t>& words, unsigned program_words) {
    if (words.size() == psm::kAddressSpace && program_words < words.size() &&
        (words.back() & ~0xFFFU) == psm::kJump &&
        std::all_of(
            words.begin() + program_words, words.end(), [&](auto word) { return word == words.back(); })) {
        words.resize(program_words);
    }
    while (!words.empty() && words.back() == 0) {
        words.pop_back();
    }
}

}  // namespace

Program parse_image(std::string_view name, std::string_view text, unsigned program_words) {
    ImageReader reader;
    const auto lines = psm::split_lines(name, text);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        try {
            reader.read_line(lines[i]);
        } catch (const LineError& error) {
            throw InputError(fmt::format("{}:{}:{}: {}", name, i + 1, error.column, error.what()));
        }
    }
    drop_padding(reader.words, program_words);
    if (reader.words.empty()) {
        throw InputError(fmt::format("{}: holds no instructions", name));
    }
    if (reader.words.size() > program_words) {
        throw InputError(fmt::format("{}: the image needs {} words, but the program memory has {}", name,
                                     reader.words.size(), program_words));
    }
    return {std::string(name), std::move(reader.words)};
}

std::string hex_image(const std::vector<std::uint32_t>& words) {
    std::string text;
    for (const auto word : words) {
        text += fmt::format("{:05X}\n", word);
    }
    return text;
}

std::string mem_image(const std::vector<std::uint32_t>& words) {
    return "@00000000\n" + hex_image(words);
}

}  // namespace obu
