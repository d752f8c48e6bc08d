#include "models/engines/rtl/tools/verilator.h"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "models/engines/rtl/tools/aliases.h"
#include "models/engines/rtl/tools/cache.h"
#include "models/engines/rtl/tools/tool.h"
#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "obusim/embedded_file.h"

namespace obu {

const std::vector<EmbeddedFile>& rtl_harness_files();

namespace rtl {
namespace {

using Command = std::vector<std::string>;
using Path = std::filesystem::path;

constexpr std::size_t kMostErrorsShown = 10;
// Verilator's script would pass the arguments through a shell, and so would its makefiles.
constexpr const char* kVerilator = "verilator_bin";

const Command kVerilatorOptions{"--cc", "--trace",    "--no-timing", "--prefix",    "Vcore", "--Mdir",
                                ".",    "--x-assign", "0",           "--x-initial", "0",     "-O3"};
const Command kCompilerOptions{"-std=gnu++17",
                               "-w",
                               "-fPIC",
                               "-fvisibility=hidden",
                               "-pthread",
                               "-I.",
                               "-DVM_TRACE=1",
                               "-DVL_USER_FINISH",
                               "-DVL_USER_STOP",
                               "-DVL_USER_FATAL",
                               "-DVL_USER_WARN",
                               "-DVL_TIME_CONTEXT",
                               "-includeharness.h",
                               "-DVL_PRINTF=obu::rtl::harness_printf"};

Command joined(Command first, const Command& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Changes with all that a build depends on, but for the core and the tools.
std::string recipe() {
    utsname system{};
    uname(&system);
    std::string text = fmt::format("{} {} {}", system.machine, fmt::join(kVerilatorOptions, " "),
                                   fmt::join(kCompilerOptions, " "));
    for (const EmbeddedFile& file : rtl_harness_files()) {
        text += file.text;
    }
    return text;
}

std::string advice_on(const std::string& error) {
    const auto says = [&error](const char* text) { return error.find(text) != std::string::npos; };
    if (says("Cannot find file containing module")) {
        return "; add its file to core.sources, or for a vendor's cell a model of it";
    }
    if (says("Cannot find include file")) {
        return "; add its folder to core.includes";
    }
    return "";
}

/// "%Error-CODE: FILE:LINE:COLUMN: TEXT" becomes "FILE:LINE:COLUMN: TEXT (CODE)".
std::string errors_in(const std::string& output) {
    std::vector<std::string> errors;
    for (const std::string& line : lines_in(output)) {
        const auto colon = line.find(": ");
        const auto says = [&line](const char* text) { return line.find(text) != std::string::npos; };
        if (line.rfind("%Error", 0) != 0 || colon == std::string::npos || says("Exiting due to") ||
            says("Cannot continue") || says("This may be because there's no search path")) {
            continue;
        }
        const std::string code = line[6] == '-' ? " (" + line.substr(7, colon - 7) + ")" : "";
        const std::string text = line.substr(colon + 2);
        errors.push_back(
            fmt::format("{}{}{}{}", text[0] == '/' ? "" : "Verilator: ", text, code, advice_on(text)));
    }
    if (const std::size_t count = errors.size(); count > kMostErrorsShown) {
        errors.resize(kMostErrorsShown);
        errors.push_back(fmt::format("and {} more errors", count - kMostErrorsShown));
    }
    return errors.empty() ? "Verilator failed: " + shown(trim(output))
                          : fmt::format("{}", fmt::join(errors, "\n"));
}

std::string run_verilator(const Command& arguments, const Path& scratch,
                          const Aliases& aliases = Aliases({})) {
    const auto run = run_tool(joined({kVerilator}, arguments), scratch);
    if (!run) {
        throw InputError("building a core needs Verilator 5; install it, as with: apt-get install verilator");
    }
    if (!run->succeeded) {
        throw InputError(errors_in(aliases.restored(run->output)));
    }
    return run->output;
}

std::string run_compiler(const Command& arguments, const Path& scratch) {
    const char* chosen = std::getenv("CXX");
    const std::string compiler = chosen != nullptr && *chosen != '\0' ? chosen : "c++";
    const auto run = run_tool(joined({compiler}, arguments), scratch);
    if (!run) {
        throw InputError(
            fmt::format("building a core needs a C++ compiler, and there is no {}; install g++, or "
                        "set CXX to the name of another",
                        compiler));
    }
    if (!run->succeeded) {
        const auto lines = lines_in(run->output);
        const auto first = std::find_if(lines.begin(), lines.end(), [](const std::string& line) {
            return line.find("error") != std::string::npos || line.find("undefined") != std::string::npos;
        });
        throw InputError(
            fmt::format("{} cannot compile Verilator's output, which may call no C of its own: {}", compiler,
                        first == lines.end() ? run->output : *first));
    }
    return run->output;
}

Command source_options(const Design& design, const Sources& sources, Aliases& aliases) {
    Command options{"--relative-includes", "-Wno-fatal", "-Wno-lint", "-Wno-style"};
    if (design.is_plain_verilog) {
        options.emplace_back("+1364-2005ext+v");
    }
    for (const std::string& code : design.waived_errors) {
        options.push_back("-Wno-" + code);
    }
    for (const std::string& define : design.defines) {
        options.push_back("-D" + define);
    }
    for (const Path& folder : sources.folders) {
        options.push_back("-I" + aliases.of(folder));
    }
    for (const Path& file : sources.listed) {
        options.push_back(aliases.of(file));
    }
    return options;
}

/// A file that the digest does not cover could change unnoticed.
void expect_no_other_files(const Sources& sources, const Path& root, const Path& scratch) {
    for (const std::string& line : lines_in(read_file(scratch / "Vcore__verFiles.dat"))) {
        if (line.rfind("S ", 0) != 0) {
            continue;
        }
        const auto quote = line.find('"');
        const Path file = settled(scratch / line.substr(quote + 1, line.rfind('"') - quote - 1));
        if (std::filesystem::is_regular_file(file) && sources.all.count(file) == 0 &&
            file.filename() != kVerilator && file.parent_path() != settled(root / "include")) {
            throw InputError(fmt::format(
                "{}: no source names this file in plain text; add it to core.other_files", file.string()));
        }
    }
}

/// From lines such as "VL_INW(&key,255,0,8);". A port that is an array or no vector of bits is left out.
std::string port_table(const std::string& header) {
    std::string table;
    for (const std::string& line : lines_in(header)) {
        std::array<char, 16> kind{};
        std::array<char, 256> name{};
        std::array<char, 16> msb{};
        std::array<char, 16> lsb{};
        if (std::sscanf(line.c_str(), " VL_%15[A-Z0-9](&%255[A-Za-z0-9_],%15[0-9],%15[0-9]", kind.data(),
                        name.data(), msb.data(), lsb.data()) == 4) {
            table += fmt::format("{{\"{0}\", &core_->{0}, {1}, {2}, {3}}},\n", name.data(), msb.data(),
                                 lsb.data(), kind[0] == 'I');
        }
    }
    return table;
}

void write_harness(const Path& scratch) {
    for (const EmbeddedFile& file : rtl_harness_files()) {
        write_file(scratch / file.name, file.text);
    }
}

/// It takes longer to compile than a small core, so all cores share it.
Path build_runtime(const Command& options, const Path& scratch) {
    const std::string tools = run_verilator({"--version"}, scratch) + run_compiler({"--version"}, scratch);
    return cached(fmt::format("runtime-{}.o", digest_of(recipe() + tools)), [&](const Path& place) {
        write_harness(place);
        write_file(place / "runtime.cc",
                   "#include \"verilated.cpp\"\n#include \"verilated_threads.cpp\"\n"
                   "#include \"verilated_dpi.cpp\"\n#include \"verilated_vcd_c.cpp\"\n");
        run_compiler(joined(options, {"-O0", "-c", "runtime.cc", "-o", "made"}), place);
    });
}

/// Two translation units: what runs in every cycle, and the rest, which is not worth optimising.
void write_units(const Path& scratch) {
    std::set<std::string> fast;
    std::set<std::string> slow{"#include \"harness.cc\""};
    for (const auto& entry : std::filesystem::directory_iterator(scratch)) {
        const std::string name = entry.path().filename();
        const auto has = [&name](const char* part) { return name.find(part) != std::string::npos; };
        if (entry.path().extension() == ".cpp") {
            (has("__Slow") || has("__Trace") || has("__Syms") ? slow : fast)
                .insert(fmt::format("#include \"{}\"", name));
        }
    }
    write_file(scratch / "fast.cc", fmt::format("{}\n", fmt::join(fast, "\n")));
    write_file(scratch / "slow.cc", fmt::format("{}\n", fmt::join(slow, "\n")));
}

}  // namespace

void expect_unchanged(const Design& design, const Sources& sources) {
    if (find_sources(design).digest != sources.digest) {
        throw InputError(fmt::format("the sources of {} have changed meanwhile; start again", design.top));
    }
}

Path build_library(const Design& design, const Sources& sources) {
    return cached(fmt::format("core-{}.so", digest_of(recipe() + sources.digest)), [&](const Path& scratch) {
        announce(fmt::format("building {} with Verilator", design.top));
        Command arguments = joined(kVerilatorOptions, {"--top-module", design.top});
        for (const auto& [name, value] : design.parameters) {
            arguments.push_back(fmt::format("-G{}={}", name, value));
        }
        Aliases aliases(scratch);
        run_verilator(joined(arguments, source_options(design, sources, aliases)), scratch, aliases);
        expect_unchanged(design, sources);
        const Path root(trim(run_verilator({"--getenv", "VERILATOR_ROOT"}, scratch)));
        expect_no_other_files(sources, root, scratch);

        write_harness(scratch);
        write_file(scratch / "ports.inc", port_table(read_file(scratch / "Vcore.h")));
        write_units(scratch);
        const Command options = joined(kCompilerOptions, {"-I" + (root / "include").string(),
                                                          "-I" + (root / "include/vltstd").string()});
        const Path runtime = build_runtime(options, scratch);
        run_compiler(joined(options, {"-O2", "-c", "fast.cc"}), scratch);
        // Of an inline function, the linker keeps the first copy.
        run_compiler(joined(options, {"-O0", "-shared", "fast.o", "slow.cc", runtime, "-Wl,--wrap=fopen",
                                      "-Wl,--no-undefined", "-o", "made"}),
                     scratch);
    });
}

std::string preprocess(const Design& design, const Sources& sources, const Path& scratch) {
    // Comments say where synthesis is off.
    Command arguments{"-E", "--pp-comments", "-DSYNTHESIS=1", "-UVERILATOR", "-Uverilator"};
    Aliases aliases(scratch);
    arguments = joined(arguments, source_options(design, sources, aliases));
    for (const Path& file : sources.libraries) {
        arguments.push_back(aliases.of(file));
    }
    std::string text;
    for (const std::string& line : lines_in(run_verilator(arguments, scratch, aliases))) {
        text +=
            line.rfind("`begin_keywords", 0) == 0 || line.rfind("`end_keywords", 0) == 0 ? "\n" : line + "\n";
    }
    return text;
}

}  // namespace rtl
}  // namespace obu
