#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/engines/rtl/description/steps.h"

namespace obu::rtl {

inline constexpr Cycles kMostCycles = 10'000'000'000;

/// What a core can be asked to do.
enum class Routine : std::uint8_t { Sign, Verify, Mul, MulBase, MulAdd, DoubleMul, Decompress };
inline constexpr std::array<std::string_view, 7> kRoutineNames{
    "sign", "verify", "mul", "mul_base", "mul_add", "double_mul", "decompress"};

constexpr std::string_view name_of(Routine routine) {
    return kRoutineNames[static_cast<std::size_t>(routine)];
}

/// A text of the description, and its place: "core.toml:7".
struct Written {
    std::string text;
    std::string where;
};

/// All that decides what Verilator builds and Yosys counts. Paths are as written.
struct Design {
    std::filesystem::path folder;
    std::string top;
    std::vector<Written> sources;
    std::vector<Written> excluded;
    std::vector<Written> includes;
    std::vector<Written> other_files;
    /// NAME or NAME=VALUE.
    std::vector<std::string> defines;
    /// Verilog literals.
    std::map<std::string, std::string> parameters;
    std::vector<std::string> waived_errors;
    bool is_plain_verilog = false;
};

enum class BusKind : std::uint8_t { Select, Apb, Wishbone, Axi4Lite };

/// A signal of a bus: its key, and the names by which its port is found when the key is not given.
struct BusSignal {
    std::string_view key;
    bool is_input;
    bool is_required;
    std::vector<std::string_view> other_names;
};

const std::vector<BusSignal>& signals_of(BusKind kind);

struct BusDescription {
    BusKind kind = BusKind::Select;
    std::string where;
    std::string prefix;
    /// By BusSignal::key.
    std::map<std::string, Written, std::less<>> ports;
    std::optional<unsigned> read_delay;
    std::optional<std::uint64_t> address_step;
    bool is_high_first = false;
};

struct Procedure {
    std::vector<Step> steps;
    bool checks_points = false;

    bool writes(Operand operand) const;
    bool reads(Result result) const;
};

struct CurveProcedures {
    Procedure setup;
    std::map<Routine, Procedure> routines;
};

/// The defaults are those that P256-Cortex-M4 publishes, or their differences. Those to add and to check
/// are assumed.
struct HostCosts {
    double clock_mhz = 64;
    Cycles scalar_cycles = 48'000;
    Cycles add_cycles = 48'000;
    Cycles check_cycles = 1'000;
    Cycles mul_base_cycles = 327'000;
    Cycles mul_cycles = 906'000;
    Cycles double_mul_cycles = 928'000;
    Cycles decompress_cycles = 48'000;
};

struct CoreArea {
    double gates = 0;
    std::uint64_t memory_bits = 0;
};

struct Description {
    std::string path;
    Design design;
    std::vector<Written> clocks;
    double clock_mhz = 0;
    std::vector<Written> resets;
    bool is_reset_high = false;
    Cycles reset_cycles = 16;
    std::vector<std::pair<Written, mpz_class>> ties;
    std::optional<BusDescription> bus;
    bool is_jacobian = false;
    std::map<CurveId, CurveProcedures> curves;
    Cycles timeout_cycles = 10'000'000;
    Cycles waveform_cycles = 2'000;
    /// 0: as many as the spread calls for.
    unsigned sample_jobs = 0;
    HostCosts host;
    std::optional<CoreArea> stated_area;
    /// All that the core's cycles can depend on, free of comments and layout.
    std::string essence;
};

/// Opens no other file. Throws InputError.
Description read_description(const std::string& path);

}  // namespace obu::rtl
