#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/processors/rv32/core.h"

namespace obu::rv32 {

struct Segment {
    /// Where `content` is at power-on.
    std::uint32_t load_address;
    std::string content;
    /// Where the program uses it, with the zeros that follow the content.
    std::uint32_t address;
    std::uint32_t bytes;
};

/// From `begin` up to, but not at, `end`.
struct CodeRange {
    std::uint32_t begin;
    std::uint32_t end;

    bool holds(std::uint32_t address) const { return address >= begin && address < end; }
};

/// A row of DWARF's line table. Of several at one address, the last describes the instructions.
struct LineRow {
    std::uint32_t address;
    /// An index into Image::files.
    std::uint32_t file;
    /// 0 where the lines end.
    std::uint32_t line;
    /// A statement begins here.
    bool is_statement;
};

/// A piece of a function that the compiler has put into its caller.
struct InlinedCall {
    CodeRange code;
    std::string function;
    std::uint32_t call_file;
    std::uint32_t call_line;
};

/// A linked program, and what is known of its source.
struct Image {
    struct Function {
        std::string name;
        CodeRange code;
        /// A name in assembly that has no size. It reaches up to the next.
        bool is_label = false;
    };

    std::string name;
    std::uint32_t entry = 0;
    std::vector<Segment> segments;
    /// The sections that hold instructions.
    std::vector<CodeRange> code;
    std::map<std::string, std::uint32_t, std::less<>> symbols;
    /// By their first address.
    std::map<std::uint32_t, Function> functions;
    /// Absolute paths.
    std::vector<std::string> files;
    /// By address. Empty without -g.
    std::vector<LineRow> lines;
    /// Each before those that lie within it.
    std::vector<InlinedCall> inlined;

    std::optional<std::uint32_t> symbol(std::string_view symbol_name) const;
    bool is_code(std::uint32_t address) const;
    // Each is null if there is none.
    const Function* function_at(std::uint32_t address) const;
    const LineRow* line_at(std::uint32_t address) const;
    /// The innermost function of the source, inlined or not. Empty if there is none.
    std::string source_function(std::uint32_t address) const;
    /// Without its folder, unless it takes that to tell two files apart.
    std::string file_name(std::uint32_t file) const;
    /// "policy.c:41", or "firmware.elf:address 0x100000a4".
    std::string location(std::uint32_t address) const;
    /// ", in rank (inlined at queue.c:80)", to follow what happened there. Empty outside the functions.
    std::string whereabouts(std::uint32_t address) const;
    /// With the entry point, and the stack between __stack_limit and __stack_top if it has both.
    Core::Params core_params() const;
};

// Both throw InputError unless it is a linked RV32IMC program.
Image read_elf(const std::string& path);
Image parse_elf(const std::string& path, std::string bytes);

}  // namespace obu::rv32
