#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "obusim/program.h"

namespace obu {

class Core;
class Rv32Processor;

/// What the profile and the coverage need to know of one instruction set and its program.
class CodeView {
public:
    struct Step {
        CodeAddress address;
        /// In the unit of stack_text().
        std::uint32_t stack_use;
        /// The calls and interrupts that have not returned.
        std::uint16_t depth;
        std::uint8_t cycles;
        /// Of a conditional instruction.
        bool is_taken;
    };

    struct Word {
        CodeAddress address;
        std::optional<SourceLine> line;
        bool is_conditional;
        /// Neither a line nor an image has put anything here.
        bool is_blank;
    };

    struct Statement {
        CodeAddress address;
        SourceLine line;
    };

    virtual ~CodeView() = default;

    /// To be called once before each instruction.
    virtual Step next_step() = 0;
    /// To be called after each entry into the handler. Address and depth are those of what it put off.
    virtual Step entry_step() = 0;
    // The routines that reset and an interrupt lead to.
    virtual CodeAddress start() const = 0;
    virtual CodeAddress handler() const = 0;

    virtual std::string name() const = 0;
    /// A file that cannot be read has no lines.
    virtual const std::vector<SourceFile>& files() const = 0;
    /// Each instruction, by address.
    virtual std::vector<Word> words() const = 0;
    /// By address. A line has run if one of its statements has.
    virtual std::vector<Statement> statements() const = 0;
    /// Those that the program shows without running.
    virtual std::vector<CodeAddress> routine_entries() const = 0;

    virtual std::string address_text(CodeAddress address) const = 0;
    virtual std::string location(CodeAddress address) const = 0;
    /// The source line without its indentation, or the instruction disassembled.
    virtual std::string text(CodeAddress address) const = 0;
    virtual std::string routine(CodeAddress entry) const = 0;
    /// The named stretch of source that it came from, however it was reached. Empty if there is none.
    virtual std::string label(CodeAddress address) const = 0;
    /// The heading of the cycles by label().
    virtual std::string label_title() const = 0;
    /// "3 of 30 entries".
    virtual std::string stack_text(std::uint32_t use) const = 0;
    /// What to do about a program that has no lines.
    virtual std::string advice_on_lines() const = 0;
};

// The processor must outlive its view.
std::unique_ptr<CodeView> code_view(const Core& picoblaze);
std::unique_ptr<CodeView> code_view(const Rv32Processor& processor);

}  // namespace obu
