// KCPSM6 source, and a user's programs for the Huang engine.

#include <algorithm>

#include "fuzz.h"
#include "models/engines/huang/firmware.h"
#include "models/engines/huang/processor.h"
#include "models/lib/files/files.h"
#include "models/processors/picoblaze/disassembler.h"
#include "models/processors/picoblaze/instruction_set.h"
#include "obusim/assembler.h"
#include "sw/assembler/listing.h"

namespace obu::fuzz {
namespace {

constexpr std::string_view kEveryDirective = R"(CONSTANT mask, 0F ; a comment
CONSTANT other, ~mask
NAMEREG s0, count
STRING hello$, "Hi; there"
TABLE steps#, [1, 20, 255]'d
INCLUDE "ports.psm"
start: LOAD count, 200'd
.again: SUB count, 00000001'b
    JUMP NZ, .again
    LOAD s1, text'upper
    LOAD s2, text'lower
    CALL@ (s1, s2)
    OUTPUTK steps#, 3
    OUTPUT s1, led
    JUMP start
text: LOAD&RETURN s3, hello$
ADDRESS 03F
    INST 3FFFF
)";

std::optional<Program> assembled(std::string_view text) {
    const AssemblerOptions options{
        256, 64, {{"ports.psm", "CONSTANT led, 80\n"}, {"cycle.psm", "INCLUDE \"cycle.psm\"\n"}}};
    return unless_refused("", [&] { return assemble_text("in.psm", text, options); });
}

bool check_psm(std::string_view text) {
    const auto program = assembled(text);
    if (!program) {
        return false;
    }
    FUZZ_CHECK(program->words.size() <= 256 && program->lines.size() == program->words.size());
    std::string disassembly;
    std::vector<std::uint32_t> written;
    for (std::size_t i = 0; i < program->words.size(); ++i) {
        FUZZ_CHECK(program->words[i] <= psm::kWordMask);
        FUZZ_CHECK(program->lines[i].line <= program->files.at(program->lines[i].file).lines.size());
        if (program->lines[i].line != 0) {
            disassembly += disassemble(written.emplace_back(program->words[i])) + "\n";
        }
    }
    FUZZ_CHECK(listing(*program).size() + symbol_table(*program).size() > 0);

    FUZZ_CHECK(assemble_text("again.psm", disassembly, {}).words == written);
    const auto same = assembled(saved_on_windows(text));
    FUZZ_CHECK(same && same->words == program->words && same->labels == program->labels);
    return true;
}

/// No path leaves the program's own words, delay slots included.
void check_confined(const huang::Firmware& firmware, const huang::Program& program) {
    std::vector<std::pair<std::size_t, std::size_t>> seen{{program.entry, program.entry + 1}};
    const auto reach = [&](std::size_t address, std::size_t next) {
        if (std::find(seen.begin(), seen.end(), std::pair(address, next)) == seen.end()) {
            seen.emplace_back(address, next);
        }
    };
    for (std::size_t i = 0; i < seen.size(); ++i) {
        const auto [address, next] = seen[i];
        FUZZ_CHECK(address >= program.entry && address < std::size_t{program.entry} + program.words);
        const huang::Word& word = firmware.words.at(address);
        FUZZ_CHECK(huang::Word::decode(word.encode()).encode() == word.encode());
        if (word.is_branch()) {
            reach(next, word.target);
        }
        const bool is_jump = word.is_branch() && huang::Condition{word.other.rd} == huang::Condition::Always;
        if (!is_jump && !word.ends_program()) {
            reach(next, next + 1);
        }
    }
}

bool check_huang(std::string_view text) {
    const auto issue = text.substr(0, 1) == "#" ? huang::Issue::Single : huang::Issue::Dual;
    huang::Firmware firmware;
    const auto programs = unless_refused("in.asm", [&] { return assemble(text, "in.asm", issue, firmware); });
    if (!programs) {
        return false;
    }
    FUZZ_CHECK(firmware.words.size() <= huang::kInstructionWords);
    for (const auto& program : *programs) {
        check_confined(firmware, program);
    }
    // The trial runs the programs.
    huang::Firmware tried;
    const auto curves = unless_refused(
        "in.asm", [&] { return load_user_programs(saved_on_windows(text), "in.asm", issue, tried); });
    FUZZ_CHECK(!curves || !curves->empty());
    FUZZ_CHECK(std::equal(tried.words.begin(), tried.words.end(), firmware.words.begin(),
                          firmware.words.end(),
                          [](const auto& a, const auto& b) { return a.encode() == b.encode(); }));
    return true;
}

}  // namespace

Suite suite() {
    auto dictionary = words_of(
        "CONSTANT NAMEREG ADDRESS STRING TABLE INCLUDE INST DEFAULT_JUMP INTERRUPT \"cycle.psm\" 'upper "
        "'lower "
        "'d 'b 0x %PSM_x timestamp$ datestamp_day KCPSM6_version$ ESC NZ NC sF FFF (s1) \"\"\" EQU ORG DSIN "
        "program point_add point_double point_double_x4 mulh mull mulu mulp mul cor set half zero order "
        "field "
        "finish fail jump beq bne blt bge nop t0 x3 000a0080 // \xC2\xA0 \xEF\xBB\xBF");
    dictionary.insert(dictionary.end(), {"\n", "\r\n", ", "});
    std::string every_instruction;
    for (const auto& instruction : psm::kInstructions) {
        dictionary.emplace_back(instruction.mnemonic);
        every_instruction += disassemble(instruction.word) + "\n";
    }
    return {
        {{"psm",
          check_psm,
          {std::string(kEveryDirective), every_instruction,
           "DEFAULT_JUMP idle\nidle: COMPARE s0, \"x\"\nSTORE s0, 3F\nOUTPUTK datestamp$, 1\nRETURN C\n"},
          3000},
         {"huang",
          check_huang,
          {read_file(OBUSIM_SOURCE_DIR "/sw/examples/huang/double_a_minus_3.asm"),
           "program point_add\nset zero\nbne Z1, T0, on\nnop\nfail\non: mulh T1, X1, X2 | add T2, Y1, Y2\n"
           "finish\n",
           "# single issue\nprogram point_double_x4\njump in\nnop\nout: finish\nin: 114a000a 000a12ab\njump "
           "out\nnop\n"},
          2000}},
        dictionary};
}

}  // namespace obu::fuzz
