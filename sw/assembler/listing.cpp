#include "sw/assembler/listing.h"

#include <fmt/core.h>

#include <utility>

#include "models/processors/picoblaze/disassembler.h"

namespace obu {

std::string listing(const Program& program) {
    const auto code = [&](std::size_t address) {
        return fmt::format("{:03X} {:05X}", address, program.words[address]);
    };
    const auto disassembled = [&](std::size_t address) {
        return fmt::format("{} {:6}  {}\n", code(address), "", disassemble(program.words[address]));
    };

    std::string text;
    if (program.files.empty()) {
        for (std::size_t address = 0; address < program.words.size(); ++address) {
            text += disassembled(address);
        }
        return text;
    }

    std::multimap<std::pair<std::size_t, std::size_t>, std::size_t> addresses;
    for (std::size_t address = 0; address < program.lines.size(); ++address) {
        addresses.insert({{program.lines[address].file, program.lines[address].line}, address});
    }
    for (std::size_t file = 0; file < program.files.size(); ++file) {
        const auto& source = program.files[file];
        text += fmt::format("{}; {}\n", file == 0 ? "" : "\n", source.name);
        for (std::size_t line = 1; line <= source.lines.size(); ++line) {
            auto [word, end] = addresses.equal_range({file, line});
            const auto& written = source.lines[line - 1];
            text += fmt::format("{:9} {:6}{}{}\n", word == end ? "" : code(word++->second), line,
                                written.empty() ? "" : "  ", written);
            for (; word != end; ++word) {
                text += disassembled(word->second);
            }
        }
    }
    return text;
}

std::string symbol_table(const Program& program) {
    std::string text;
    for (const auto& [name, address] : program.labels) {
        text += fmt::format("label    {:03X} {}\n", address, name);
    }
    for (const auto& [name, value] : program.constants) {
        text += fmt::format("constant  {:02X} {}\n", value, name);
    }
    for (const auto& [name, number] : program.register_names) {
        text += fmt::format("register  s{:X} {}\n", number, name);
    }
    return text;
}

}  // namespace obu
