#include "models/engines/rtl/tools/yosys.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "models/engines/rtl/tools/cache.h"
#include "models/engines/rtl/tools/tool.h"
#include "models/engines/rtl/tools/verilator.h"
#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "obusim/circuit.h"

namespace obu::rtl {
namespace {

struct Cell {
    std::string_view name;
    double gates;
    std::string_view function;
};

// In the proportions of the OSU 180 nm library, on which the other factors of the cost model rest.
constexpr std::array<Cell, 16> kCells{{{"ZERO", 0, "CONST0"},
                                       {"ONE", 0, "CONST1"},
                                       {"BUF", 1, "A"},
                                       {"INV", 0.67, "!A"},
                                       {"NAND2", 1, "!(A*B)"},
                                       {"NOR2", 1, "!(A+B)"},
                                       {"AND2", 1.33, "A*B"},
                                       {"OR2", 1.33, "A+B"},
                                       {"NAND3", 1.5, "!(A*B*C)"},
                                       {"AOI21", 1.33, "!(A*B+C)"},
                                       {"OAI21", 1.33, "!((A+B)*C)"},
                                       {"AOI22", 1.67, "!(A*B+C*D)"},
                                       {"OAI22", 1.67, "!((A+B)*(C+D))"},
                                       {"XOR2", 2.33, "A*!B+!A*B"},
                                       {"XNOR2", 2.33, "A*B+!A*!B"},
                                       {"MUX2", 2, "!(A*!S+B*S)"}}};
constexpr unsigned kLeastRamBits = 2048;

struct NoYosys : std::exception {};

std::string cell_library() {
    std::string text;
    for (const Cell& cell : kCells) {
        text += fmt::format("GATE {} {} Y={}; {}\n", cell.name, cell.gates, cell.function,
                            cell.gates > 0 ? "PIN * UNKNOWN 1 999 1 0 1 0" : "");
    }
    return text;
}

/// Names and values are safe in it: the description's reader has seen to that.
std::string synthesis_script(const Design& design) {
    std::string script = fmt::format("read_verilog -defer {} design.v\nhierarchy -check -top {}",
                                     design.is_plain_verilog ? "" : "-sv", design.top);
    for (const auto& [name, value] : design.parameters) {
        script += fmt::format(" -chparam {} {}", name, value);
    }
    script +=
        "\nproc\nflatten\nopt_expr\nopt_clean\nopt -nodffe -nosdff\nwreduce\nalumacc\nopt -fast\n"
        "memory -nomap\nselect -set rams";
    for (unsigned words = 16; words <= kLeastRamBits; words *= 2) {
        script += fmt::format(" t:$mem_v2 r:WR_PORTS>0 %i r:SIZE>={} %i r:WIDTH>={} %i", words,
                              kLeastRamBits / words);
    }
    return script +
           "\nmemory_map @rams %n\nmemory_unpack\nopt -full\ntechmap\nopt_clean -purge\ndffunmap\n"
           "abc -genlib cells.genlib -script +strash;dc2;amap,-m\nopt_clean\ntee -o cells.txt stat\n";
}

/// Yosys's count of cells, or one line that begins with "ERROR".
std::string count_cells(const Design& design, const Sources& sources, const std::filesystem::path& scratch) {
    if (!run_tool({"yosys", "-V"}, scratch)) {
        throw NoYosys();
    }
    announce(fmt::format("synthesising {} with Yosys", design.top));
    write_file(scratch / "design.v", preprocess(design, sources, scratch));
    expect_unchanged(design, sources);
    write_file(scratch / "cells.genlib", cell_library());
    write_file(scratch / "area.ys", synthesis_script(design));
    const auto run = run_tool({"yosys", "-q", "-q", "-s", "area.ys"}, scratch).value_or(ToolRun());
    if (run.succeeded) {
        return read_file(scratch / "cells.txt");
    }
    const auto lines = lines_in(trim(run.output));
    const std::string cause = lines.empty() ? "it gives no cause" : lines.back();
    // An interrupt or a lack of memory shows as a failure of ABC, and is not to be kept.
    if (cause.find("ABC") != std::string::npos) {
        throw SimulationError(fmt::format("Yosys did not finish: {}", cause));
    }
    return "ERROR " + cause;
}

Synthesis area_from(const std::string& count) {
    if (count.rfind("ERROR ", 0) == 0) {
        return {std::nullopt, 0, "Yosys cannot synthesise it: " + count.substr(6)};
    }
    Synthesis result{CoreArea()};
    bool is_in_cells = false;
    for (const std::string& line : lines_in(count)) {
        std::istringstream words(line.substr(line.find(':') + 1));
        std::string name;
        std::uint64_t number = 0;
        if (line.find("Number of memory bits:") != std::string::npos) {
            words >> result.area->memory_bits;
        } else if (line.find("Number of cells:") != std::string::npos) {
            is_in_cells = true;
        } else if (is_in_cells && words >> name >> number) {
            const auto cell =
                std::find_if(kCells.begin(), kCells.end(), [&](const Cell& one) { return one.name == name; });
            const bool stores = name.rfind("$_", 0) == 0 && (name.find("DFF") != std::string::npos ||
                                                             name.find("DLATCH") != std::string::npos);
            if (cell != kCells.end() || stores) {
                result.area->gates +=
                    static_cast<double>(number) * (stores ? ge::kFlipFlop.value : cell->gates);
                result.flip_flops += stores ? number : 0;
            } else if (name.rfind("$mem", 0) != 0 && name != "$scopeinfo") {
                return {std::nullopt, 0, fmt::format("it has a cell {} of unknown size", shown(name))};
            }
        }
    }
    return result.area->gates > 0 ? result : Synthesis{std::nullopt, 0, "synthesis leaves nothing of it"};
}

}  // namespace

Synthesis synthesise(const Design& design, const Sources& sources) try {
    const std::string key = digest_of(cell_library() + synthesis_script(design) + sources.digest);
    return area_from(read_file(cached(fmt::format("cells-{}.txt", key), [&](const auto& scratch) {
        write_file(scratch / "made", count_cells(design, sources, scratch));
    })));
} catch (const NoYosys&) {
    return {std::nullopt, 0, "Yosys is not installed (apt-get install yosys)"};
}

}  // namespace obu::rtl
