#include "obusim/assembler.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <optional>
#include <utility>

#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "obusim/errors.h"
#include "sw/assembler/dialects.h"
#include "sw/assembler/encoder.h"
#include "sw/assembler/image.h"
#include "sw/assembler/literals.h"

namespace obu {
namespace psm {
namespace {

constexpr std::string_view kDirectives[] = {"ADDRESS", "CONSTANT", "DEFAULT_JUMP", "INCLUDE",
                                            "INST",    "NAMEREG",  "STRING",       "TABLE"};

bool is(const Line& line, std::string_view mnemonic) {
    return same_letters(line.statement.mnemonic.text, mnemonic);
}

const Instruction* find_instruction(const Line& line) {
    const auto* found = std::find_if(std::begin(kInstructions), std::end(kInstructions),
                                     [&](const Instruction& each) { return is(line, each.mnemonic); });
    return found == std::end(kInstructions) ? nullptr : found;
}

void check_directive(const Line& line) {
    const auto& mnemonic = line.statement.mnemonic;
    if (mnemonic.text.empty() || std::any_of(std::begin(kDirectives), std::end(kDirectives),
                                             [&](std::string_view each) { return is(line, each); })) {
        return;
    }
    auto advice = statement_advice(line.statement);
    if (advice.empty()) {
        std::vector<std::string> known(std::begin(kDirectives), std::end(kDirectives));
        for (const auto& instruction : kInstructions) {
            known.emplace_back(instruction.mnemonic);
        }
        if (const auto nearest = nearest_name(mnemonic.text, known)) {
            advice = fmt::format("; did you mean {}?", *nearest);
        } else if (line.statement.label.text.empty()) {
            advice = "; a label needs a colon after it, and a comment a semicolon before it";
        }
    }
    throw LineError(mnemonic, fmt::format("unknown instruction {}{}", mnemonic.quoted(), advice));
}

/// Three passes, since each needs all of the one before: strings and tables decide how many words a line
/// takes, that places the labels, and the words need the labels.
class Assembly {
public:
    Assembly(const Source& source, const AssemblerOptions& options, Diagnostics& diagnostics,
             Program& program)
        : source_(source),
          options_(options),
          diagnostics_(diagnostics),
          program_(program),
          symbols_(diagnostics, options.build_time, source.complete) {}

    void run() {
        each_line(&Assembly::define);
        each_line(&Assembly::place);
        each_line(&Assembly::emit);
        diagnostics_.throw_if_any();
        if (program_.words.empty()) {
            throw InputError(fmt::format("{}: holds no instructions", program_.name));
        }
        fill_unused_words();
        symbols_.export_to(program_);
    }

private:
    void each_line(void (Assembly::*pass)(const Line&)) {
        for (const auto& line : source_.lines) {
            diagnostics_.attempt(line.place, [&] { (this->*pass)(line); });
        }
    }

    void define(const Line& line) {
        if (is(line, "CONSTANT")) {
            symbols_.define_constant(line);
        } else if (is(line, "STRING")) {
            symbols_.define_list(line, '$');
        } else if (is(line, "TABLE")) {
            symbols_.define_list(line, '#');
        }
    }

    void place(const Line& line) {
        if (is(line, "ADDRESS")) {
            diagnostics_.attempt(line.place, [&] { move_to_address(line); });
        }
        if (!line.statement.label.text.empty()) {
            // A label past the end has its error already, from the first word that did not fit.
            const auto address = overflowed_ ? 0 : static_cast<unsigned>(next_address_);
            diagnostics_.attempt(line.place, [&] { symbols_.define_label(line, address); });
        }
        const auto* instruction = find_instruction(line);
        if (instruction == nullptr && !is(line, "INST")) {
            check_directive(line);
            return;
        }
        const auto address = next_address_;
        next_address_ +=
            instruction != nullptr ? Encoder(line, symbols_, options_).word_count(*instruction) : 1;
        if (next_address_ <= options_.program_words) {
            addresses_[&line] = address;
        } else if (!std::exchange(overflowed_, true)) {
            throw LineError(
                line.statement.mnemonic,
                fmt::format("the program memory of {} words is full here", options_.program_words));
        }
    }

    void move_to_address(const Line& line) {
        line.statement.expect_operands(1, 1, "3FF");
        const auto& operand = line.statement.operands[0];
        const auto address = Encoder(line, symbols_, options_).target(operand);
        if (address < next_address_) {
            throw LineError(
                operand,
                fmt::format("ADDRESS may not go backwards: the next free address is {:03X}", next_address_));
        }
        next_address_ = address;
    }

    void emit(const Line& line) {
        const auto& statement = line.statement;
        const Encoder encoder(line, symbols_, options_);
        const auto* instruction = find_instruction(line);
        if ((instruction != nullptr || is(line, "INST")) && addresses_.count(&line) == 0) {
            // It lies past the end of memory, where there may be a hundred times as many lines as fit.
            return;
        }
        if (instruction != nullptr) {
            store(line, encoder.words(*instruction));
        } else if (is(line, "INST")) {
            statement.expect_operands(1, 1, "3FFFF");
            store(line, {symbols_.data(statement.operands[0], line.scope, 18)});
        } else if (is(line, "NAMEREG")) {
            symbols_.rename_register(statement);
        } else if (is(line, "CONSTANT")) {
            symbols_.check_constant(line);
        } else if (is(line, "DEFAULT_JUMP")) {
            statement.expect_operands(1, 1, "label");
            if (default_jump_) {
                throw LineError(statement.mnemonic, "DEFAULT_JUMP may be given only once");
            }
            default_jump_ = kJump | encoder.target(statement.operands[0]);
        }
    }

    void store(const Line& line, const std::vector<std::uint32_t>& words) {
        if (words.empty()) {
            return;
        }
        program_.words.resize(addresses_.at(&line));
        program_.lines.resize(addresses_.at(&line));
        program_.words.insert(program_.words.end(), words.begin(), words.end());
        program_.lines.resize(program_.words.size(), line.place.line);
    }

    void fill_unused_words() {
        if (!default_jump_) {
            return;
        }
        program_.words.resize(options_.program_words);
        program_.lines.resize(options_.program_words);
        for (std::size_t address = 0; address < program_.words.size(); ++address) {
            if (program_.lines[address].line == 0) {
                program_.words[address] = *default_jump_;
            }
        }
    }

    const Source& source_;
    const AssemblerOptions& options_;
    Diagnostics& diagnostics_;
    Program& program_;
    Symbols symbols_;
    /// Of each line whose words fit in the memory.
    std::map<const Line*, std::size_t> addresses_;
    std::size_t next_address_ = 0;
    bool overflowed_ = false;
    std::optional<std::uint32_t> default_jump_;
};

Program assemble(std::string_view name, const std::filesystem::path& path, std::string_view text,
                 const AssemblerOptions& options) {
    if (options.program_words > kAddressSpace) {
        throw InputError(fmt::format("a program memory has at most {} words", kAddressSpace));
    }
    Program program;
    program.name = name;
    Diagnostics diagnostics(program.files);
    const auto source = read_source(name, path, text, options.built_in, program.files, diagnostics);
    Assembly(source, options, diagnostics, program).run();
    return program;
}

}  // namespace
}  // namespace psm

Program assemble_file(const std::filesystem::path& path, const AssemblerOptions& options) {
    return psm::assemble(path.string(), path, read_file(path), options);
}

Program assemble_text(std::string_view name, std::string_view text, const AssemblerOptions& options) {
    return psm::assemble(name, {}, text, options);
}

Program load_program(const std::filesystem::path& path, const AssemblerOptions& options) {
    const auto extension = to_lower(path.extension().string());
    if (extension == ".hex" || extension == ".mem") {
        return parse_image(path.string(), read_file(path), options.program_words);
    }
    return assemble_file(path, options);
}

std::time_t source_date() {
    const char* epoch = std::getenv("SOURCE_DATE_EPOCH");
    if (epoch == nullptr || *epoch == '\0') {
        return std::time(nullptr);
    }
    const auto seconds = psm::parse_digits(trim(epoch), 10);
    if (!seconds || *seconds == std::numeric_limits<std::uint32_t>::max()) {
        throw InputError(
            fmt::format("SOURCE_DATE_EPOCH is {}; give whole seconds since 1970, before the year 2106",
                        psm::Token{epoch}.quoted()));
    }
    return *seconds;
}

}  // namespace obu
