#include "models/engines/rtl/description/description.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "models/engines/rtl/description/section.h"
#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu::rtl {
namespace {

/// Letters, digits and these marks.
bool is_made_of(std::string_view text, std::string_view marks) {
    return std::all_of(text.begin(), text.end(), [marks](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || marks.find(c) != std::string_view::npos;
    });
}

// What goes to a tool must mean nothing to its command line or its scripts.
void expect_identifier(const Section& section, std::string_view key, std::string_view text) {
    if (text.empty() || !is_made_of(text, "_") || std::isdigit(static_cast<unsigned char>(text[0])) != 0) {
        section.fail(key,
                     fmt::format("needs a name of letters, digits and underscores, not {}", shown(text)));
    }
}

std::vector<std::string> read_defines(const Section& core) {
    std::vector<std::string> defines;
    if (core.is_table("defines")) {
        const Section table = core.section("defines");
        for (const std::string& name : table.keys()) {
            defines.push_back(name + "=" + *table.text(name));
        }
    } else {
        for (const Written& define : core.texts("defines")) {
            defines.push_back(define.text);
        }
    }
    for (const std::string& define : defines) {
        expect_identifier(core, "defines", define.substr(0, define.find('=')));
        // A system task such as $system would run whatever it is given.
        if (std::any_of(define.begin(), define.end(),
                        [](char c) { return is_control(c) || c == '$' || c == '`'; })) {
            core.fail("defines",
                      fmt::format("must hold no $, ` or line end; put {} in a Verilog file", shown(define)));
        }
    }
    return defines;
}

Design read_design(const Section& core, const std::string& path) {
    core.require("top", "the name of the top module");
    core.require("sources", "a list of Verilog files");
    Design design{std::filesystem::absolute(path).parent_path(),
                  *core.text("top"),
                  core.texts("sources"),
                  core.texts("exclude"),
                  core.texts("includes"),
                  core.texts("other_files"),
                  read_defines(core)};
    expect_identifier(core, "top", design.top);
    const Section parameters = core.section("parameters");
    for (const std::string& name : parameters.keys()) {
        expect_identifier(parameters, name, name);
        const std::string value = *parameters.text(name);
        const bool is_string = value.size() >= 2 && value.front() == '"' && value.back() == '"';
        if (is_string ? !is_made_of(value.substr(1, value.size() - 2), "_-./")
                      : !is_made_of(value, "_-'.") || value.find_first_of("0123456789") > 2) {
            parameters.fail(name,
                            "must be a Verilog number such as \"8'hFF\", or a string of letters, digits "
                            "and _-./ in two pairs of quotes, such as '\"FAST\"'");
        }
        design.parameters[name] = value;
    }
    for (const Written& code : core.texts("waive")) {
        expect_identifier(core, "waive", code.text);
        design.waived_errors.push_back(code.text);
    }
    design.is_plain_verilog = core.choice("language", {"systemverilog", "verilog"}) == 1U;
    return design;
}

std::vector<CurveId> read_curves(const Section& section) {
    std::vector<CurveId> curves;
    for (const Written& name : section.texts("curves")) {
        const auto found = std::find(kCurveNames.begin(), kCurveNames.end(), simplified(name.text));
        if (found == kCurveNames.end()) {
            section.fail("curves",
                         fmt::format("takes {}, not {}", fmt::join(kCurveNames, ", "), shown(name.text)));
        }
        curves.push_back(static_cast<CurveId>(found - kCurveNames.begin()));
    }
    return curves;
}

std::optional<bool> read_word_order(const Section& section) {
    const auto order = section.choice("word_order", {"low_first", "high_first"});
    return order ? std::optional(order == 1U) : std::nullopt;
}

BusDescription read_bus(const Section& section) {
    section.require("kind", "select, apb, wishbone or axi4lite");
    BusDescription bus{
        static_cast<BusKind>(*section.choice("kind", {"select", "apb", "wishbone", "axi4lite"})),
        section.where(), section.text("prefix").value_or("")};
    std::vector<std::string> known{"kind", "prefix", "address_step", "word_order"};
    if (bus.kind == BusKind::Select) {
        known.emplace_back("read_delay");
    }
    for (const BusSignal& signal : signals_of(bus.kind)) {
        const std::string& key = known.emplace_back(signal.key);
        if (section.has(key)) {
            bus.ports[key] = {*section.text(key), section.where(key)};
        }
    }
    section.allow_only(known);
    bus.read_delay = section.whole("read_delay", 0, 64);
    bus.address_step = section.whole("address_step", 0, UINT32_MAX);
    bus.is_high_first = read_word_order(section).value_or(false);
    return bus;
}

std::map<std::string, Register> read_registers(const Section& section) {
    std::map<std::string, Register> registers;
    for (const std::string& name : section.keys()) {
        Register& one = registers[to_lower(name)];
        if (!section.is_table(name)) {
            one.address = *section.whole(name, 0, UINT64_MAX);
            continue;
        }
        const Section table = section.section(name);
        table.allow_only({"address", "words", "word_order", "address_step"});
        table.require("address", "that of its first word");
        one = {*table.whole("address", 0, UINT64_MAX), table.whole("words", 1, kMaxBits),
               read_word_order(table), table.whole("address_step", 0, UINT32_MAX)};
    }
    return registers;
}

std::map<std::string, mpz_class> read_constants(const Section& section, CurveId curve) {
    std::map<std::string, mpz_class> constants;
    for (const std::string& name : section.keys()) {
        if (is_reserved(to_lower(name))) {
            section.fail(name, "is the name of an operand or of the curve's parameters; choose another");
        }
        if (section.is_table(name)) {
            section.section(name).require(name_of(curve), "a value for each curve");
        }
        constants[to_lower(name)] =
            section.is_table(name) ? *section.section(name).wide(name_of(curve)) : *section.wide(name);
    }
    return constants;
}

struct Signature {
    std::vector<Operand> operands;
    std::vector<Result> results;
    std::vector<Result> needed;
};

Signature signature_of(Routine routine) {
    using O = Operand;
    const std::vector point{Result::Ok, Result::X, Result::Y, Result::Z};
    switch (routine) {
        case Routine::Sign:
            return {
                {O::Digest, O::E, O::D, O::K}, {Result::Ok, Result::R, Result::S}, {Result::R, Result::S}};
        case Routine::Verify:
            return {{O::Digest, O::E, O::R, O::S, O::Qx, O::Qy}, {Result::Ok, Result::R}, {}};
        case Routine::Mul:
            return {{O::K, O::Qx, O::Qy}, point, {Result::X}};
        case Routine::MulBase:
            return {{O::K}, point, {Result::X}};
        case Routine::MulAdd:
            return {{O::K, O::Qx, O::Qy, O::Ax, O::Ay}, point, {Result::X, Result::Y}};
        case Routine::DoubleMul:
            return {{O::U1, O::U2, O::Qx, O::Qy}, point, {Result::X}};
        default:
            return {{O::Qx, O::Parity}, {Result::Ok, Result::X, Result::Y}, {Result::Y}};
    }
}

Procedure read_procedure(const Section& section, const Vocabulary& words, const Description& description) {
    Procedure procedure{{}, section.flag("checks_points").value_or(false)};
    for (const Written& line : section.texts("steps")) {
        parse_steps(line.text, line.where, words, procedure.steps);
    }
    for (const Step& step : procedure.steps) {
        const bool uses_bus = step.place.on_bus || std::any_of(step.conditions.begin(), step.conditions.end(),
                                                               [](const auto& c) { return c.place.on_bus; });
        if (uses_bus && !description.bus) {
            throw InputError(step.origin + ": an address needs a [bus] section");
        }
        if (step.kind == Step::Kind::Reset && description.resets.empty()) {
            throw InputError(step.origin + ": core.reset names no port");
        }
    }
    return procedure;
}

void check_results(const Section& job, Routine routine, const Procedure& procedure, const Curve& curve,
                   const Section& core) {
    for (const Result result : signature_of(routine).needed) {
        if (!procedure.reads(result)) {
            job.fail("steps", fmt::format("must read {}", kResultNames[static_cast<std::size_t>(result)]));
        }
    }
    const bool needs_verdict = routine == Routine::Verify && !procedure.reads(Result::R);
    if ((needs_verdict || procedure.checks_points) && !procedure.reads(Result::Ok)) {
        job.fail("steps", needs_verdict ? "must read ok or r" : "must read ok, since checks_points is set");
    }
    if (procedure.reads(Result::Z)) {
        core.require("coordinates", "jacobian or projective, since a job reads z");
        if (curve.is_binary) {
            job.fail("steps", "must read an affine point on a binary curve");
        }
    }
}

CurveProcedures read_procedures(const Section& file, const Curve& curve, const Description& description) {
    const auto constants = read_constants(file.section("constants"), curve.id);
    const auto registers = read_registers(file.section("registers"));
    file.section("setup").allow_only({"steps"});
    CurveProcedures all{read_procedure(file.section("setup"), {curve, constants, registers}, description)};

    const Section jobs = file.section("jobs");
    jobs.allow_only({kRoutineNames.begin(), kRoutineNames.end()});
    for (std::size_t index = 0; index < kRoutineNames.size(); ++index) {
        const auto routine = static_cast<Routine>(index);
        const Section job = jobs.section(name_of(routine));
        job.allow_only({"steps", "curves", "checks_points"});
        const auto only = read_curves(job);
        if (job && (!job.has("curves") || std::count(only.begin(), only.end(), curve.id) > 0)) {
            job.require("steps", "a list of steps");
            const Signature signature = signature_of(routine);
            all.routines[routine] = read_procedure(
                job, {curve, constants, registers, signature.operands, signature.results}, description);
            check_results(job, routine, all.routines[routine], curve, file.section("core"));
        }
    }
    if (all.routines.empty()) {
        file.fail("jobs", fmt::format("has none for {}; add a section such as [jobs.mul]", curve.name));
    }
    return all;
}

HostCosts read_host(const Section& section) {
    HostCosts host;
    std::vector<std::string> known{"clock_mhz"};
    for (const auto& [key, cycles] : {std::pair{"scalar_cycles", &host.scalar_cycles},
                                      {"add_cycles", &host.add_cycles},
                                      {"check_cycles", &host.check_cycles},
                                      {"mul_base_cycles", &host.mul_base_cycles},
                                      {"mul_cycles", &host.mul_cycles},
                                      {"double_mul_cycles", &host.double_mul_cycles},
                                      {"decompress_cycles", &host.decompress_cycles}}) {
        *cycles = section.whole(known.emplace_back(key), 0, kMostCycles).value_or(*cycles);
    }
    section.allow_only(known);
    host.clock_mhz = section.number("clock_mhz", 0.001, 10'000).value_or(host.clock_mhz);
    return host;
}

void read_clock_and_limits(const Section& core, Description& description) {
    core.require("clock", "the name of the clock's port");
    core.require("clock_mhz", "the clock at which the core meets its timing");
    description.clocks = core.texts("clock");
    description.clock_mhz = *core.number("clock_mhz", 0.001, 10'000);
    description.resets = core.texts("reset");
    if (!description.resets.empty()) {
        core.require("reset_active", "\"low\" or \"high\"");
    }
    description.is_reset_high = core.choice("reset_active", {"low", "high"}) == 1U;
    description.is_jacobian = core.choice("coordinates", {"projective", "jacobian"}) == 1U;
    for (const auto& [key, cycles] : {std::pair{"reset_cycles", &description.reset_cycles},
                                      {"timeout_cycles", &description.timeout_cycles},
                                      {"waveform_cycles", &description.waveform_cycles}}) {
        *cycles = core.whole(key, 1, kMostCycles).value_or(*cycles);
    }
    description.sample_jobs = core.whole("sample_jobs", 0, 10'000).value_or(0);
}

std::string essence_of(toml::table file) {
    file.erase("host");
    file.erase("area");
    if (toml::table* core = file["core"].as_table()) {
        for (const char* key : {"clock_mhz", "timeout_cycles", "waveform_cycles"}) {
            core->erase(key);
        }
    }
    std::ostringstream text;
    text << toml::json_formatter(file);
    return text.str();
}

}  // namespace

bool Procedure::writes(Operand operand) const {
    return std::any_of(steps.begin(), steps.end(),
                       [operand](const Step& step) { return step.value.operand == operand; });
}

bool Procedure::reads(Result result) const {
    return std::any_of(steps.begin(), steps.end(), [result](const Step& step) {
        return step.kind == Step::Kind::Read && step.result == result;
    });
}

Description read_description(const std::string& path) {
    const toml::table table = read_toml(path, "a core's description");
    const Section file(&table, path, "");
    file.allow_only({"core", "tie", "bus", "registers", "constants", "setup", "jobs", "host", "area"});
    const Section core = file.section("core");
    core.allow_only({"top", "sources", "exclude", "includes", "other_files", "defines", "parameters",
                     "language", "waive", "curves", "clock", "clock_mhz", "reset", "reset_active",
                     "reset_cycles", "coordinates", "timeout_cycles", "waveform_cycles", "sample_jobs"});

    Description description{path, read_design(core, path)};
    read_clock_and_limits(core, description);
    const Section ties = file.section("tie");
    for (const std::string& port : ties.keys()) {
        description.ties.emplace_back(Written{port, ties.where(port)}, *ties.wide(port));
    }
    if (file.has("bus")) {
        description.bus = read_bus(file.section("bus"));
    }
    const auto curves = read_curves(core);
    for (const CurveId curve : curves.empty() ? std::vector{CurveId::P256} : curves) {
        description.curves[curve] = read_procedures(file, curve_of(curve), description);
    }
    description.host = read_host(file.section("host"));
    if (const Section area = file.section("area")) {
        area.allow_only({"kge", "memory_bits"});
        area.require("kge", "the logic's area");
        description.stated_area = {1000 * *area.number("kge", 0.001, 1e6),
                                   area.whole("memory_bits", 0, std::uint64_t{1} << 40).value_or(0)};
    }
    description.essence = essence_of(table);
    return description;
}

}  // namespace obu::rtl
