// Firmware images, and the files of port values and interrupts with which the bare processor runs them.

#include <algorithm>

#include "fuzz.h"
#include "models/processors/picoblaze/bare_run.h"
#include "models/processors/picoblaze/disassembler.h"
#include "models/processors/picoblaze/instruction_set.h"
#include "obusim/assembler.h"
#include "sw/assembler/image.h"
#include "sw/assembler/listing.h"
#include "sw/assembler/rom.h"
#include "sw/debugger/stimulus.h"

namespace obu::fuzz {
namespace {

constexpr unsigned kWords = 64;
constexpr std::uint64_t kMaxInstructions = 300;

void check_runs(const Program& program, const std::vector<std::uint64_t>& interrupts) {
    const PicoBlazeParams params{program, kWords, 64, 1};
    std::uint64_t last_output = 0;
    try {
        const auto result = run_bare(params, {{1, 2, 0xFF}, interrupts, kMaxInstructions}, [&](auto output) {
            FUZZ_CHECK(output.instruction > last_output && (!output.is_constant || output.port < 16));
            last_output = output.instruction;
        });
        FUZZ_CHECK(last_output <= result.instructions && result.instructions <= kMaxInstructions);
        FUZZ_CHECK(result.halted || result.instructions == kMaxInstructions);
    } catch (const SimulationError& fault) {
        check_refusal(fault.what(), program.name);
    }
}

bool check_image(std::string_view text) {
    const auto program = unless_refused("in.hex", [&] { return parse_image("in.hex", text, kWords); });
    if (!program) {
        return false;
    }
    const auto& words = program->words;
    FUZZ_CHECK(!words.empty() && words.size() <= kWords);
    FUZZ_CHECK(*std::max_element(words.begin(), words.end()) <= psm::kWordMask);
    for (const auto& same : {hex_image(words), mem_image(words), saved_on_windows(text)}) {
        FUZZ_CHECK(parse_image("", same, kWords).words == words);
    }
    std::string source;
    for (const auto word : words) {
        source += disassemble(word) + "\n";
    }
    FUZZ_CHECK(assemble_text("", source, {}).words == words);
    const std::string last = disassemble(words.back());
    FUZZ_CHECK(listing(*program).find(last) != std::string::npos);
    FUZZ_CHECK(verilog_rom(words, kWords, "rom").find(last) != std::string::npos);
    check_runs(*program, {3, 4, 50});
    return true;
}

bool check_stimulus(std::string_view text) {
    const auto saved = saved_on_windows(text);
    const auto ports = unless_refused("in.txt", [&] { return parse_port_values("in.txt", text); });
    FUZZ_CHECK(!ports || parse_port_values("", saved) == *ports);
    const auto counts = unless_refused("in.txt", [&] { return parse_interrupt_counts("in.txt", text); });
    if (counts) {
        FUZZ_CHECK(parse_interrupt_counts("", saved) == *counts);
        FUZZ_CHECK(std::is_sorted(counts->begin(), counts->end()) &&
                   (counts->empty() || counts->front() > 0));
        // JUMP 002; RETURNI ENABLE; ENABLE INTERRUPT; JUMP 003
        check_runs({"idle", {0x22002, 0x29001, 0x28001, 0x22003}}, *counts);
    }
    return ports || counts;
}

}  // namespace

Suite suite() {
    auto dictionary =
        words_of("@ @3F @FFF // ; # : 3FFFF 00000 0x 9223372036854775807 10.0 \xEF\xBB\xBF \x1A");
    dictionary.insert(dictionary.end(), {"\n", "\r\n", " "});
    std::vector<std::uint32_t> words;
    for (const auto& instruction : psm::kInstructions) {
        words.push_back(instruction.word);
        dictionary.push_back(hex_image({instruction.word}));
    }
    return {{{"image",
              check_image,
              {hex_image(words), "@00000000\n22002 29001 // vector\n28001\n09001 ; input\n2D002\n20004\n",
               "01005\r\n19001\r\n2b123\r\n36001\r\n22020\r\n@20\r\n22020\r\n"},
              5000},
             {"stimulus", check_stimulus, {"00\nFF ; last\n", "# counts\n7\n2\n2\n\n100\n"}, 5000}},
            dictionary};
}

}  // namespace obu::fuzz
