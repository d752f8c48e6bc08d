#include "platform/validation/job_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "models/lib/base/text.h"
#include "platform/config/value_text.h"
#include "platform/validation/job_cells.h"

namespace obu {
namespace {

/// In the order of EcOp.
constexpr std::array<std::string_view, 7> kOpNames{"sign",       "verify",   "mul",       "mul_add",
                                                   "decompress", "sm2_sign", "sm2_verify"};

constexpr std::array<std::pair<std::string_view, CurveId>, 6> kOtherCurveNames{{{"secp256r1", CurveId::P256},
                                                                                {"prime256v1", CurveId::P256},
                                                                                {"nistp256", CurveId::P256},
                                                                                {"secp224r1", CurveId::P224},
                                                                                {"nistp224", CurveId::P224},
                                                                                {"sm2p256v1", CurveId::Sm2}}};

std::optional<CurveId> curve_named(const std::string& name) {
    const auto own = std::find(kCurveNames.begin(), kCurveNames.end(), name);
    if (own != kCurveNames.end()) {
        return static_cast<CurveId>(own - kCurveNames.begin());
    }
    for (const auto& [other, id] : kOtherCurveNames) {
        if (name == other) {
            return id;
        }
    }
    return std::nullopt;
}

class RowParser {
public:
    RowParser(const TableReader& table, const EngineFacts& engine, CurveId default_curve)
        : table_(table), engine_(engine), default_curve_(default_curve) {}

    EcJob job() const {
        EcJob job{op(), curve()};
        switch (job.op) {
            case EcOp::Sign:
            case EcOp::Sm2Sign:
                job.e = digest(job.curve);
                job.d = number("d");
                job.k = number("k");
                break;
            case EcOp::Verify:
            case EcOp::Sm2Verify:
                job.e = digest(job.curve);
                job.p = {number("qx"), number("qy")};
                job.r = number("r");
                job.s = number("s");
                break;
            case EcOp::MultiplyAdd:
                job.q = {number("ax"), number("ay")};
                [[fallthrough]];
            case EcOp::Multiply:
                job.k = number("k");
                job.p = cell("qx").empty() && cell("qy").empty() ? curve_of(job.curve).generator
                                                                 : Point{number("qx"), number("qy")};
                break;
            case EcOp::Decompress:
                job.p = {number("qx"), U256::of(number("qy").bit(0) ? 1 : 0)};
                break;
        }
        return job;
    }

private:
    std::string_view cell(std::string_view column) const { return table_.cell(table_.column(column)); }

    EcOp op() const {
        const std::size_t count =
            engine_.has_sm2_signatures ? kOpNames.size() : static_cast<std::size_t>(EcOp::Sm2Sign);
        const std::string typed = squeezed(cell("op"));
        for (std::size_t i = 0; i < count; ++i) {
            if (typed == squeezed(kOpNames[i])) {
                return static_cast<EcOp>(i);
            }
        }
        table_.fail(fmt::format("the engine has no op {}; give {}", shown(cell("op")),
                                listed({kOpNames.begin(), kOpNames.begin() + count}, "or")));
    }

    CurveId curve() const {
        const std::string_view typed = cell("curve").empty() ? name_of(default_curve_) : cell("curve");
        const auto id = curve_named(squeezed(typed));
        std::vector<std::string> names;
        for (const CurveId known : engine_.curves) {
            if (known == id) {
                return known;
            }
            names.emplace_back(name_of(known));
        }
        table_.fail(
            fmt::format("the engine lacks the curve {}; it has {}", shown(typed), listed(names, "and")));
    }

    std::string digits(std::string_view column) const {
        std::string text = hex_digits(table_, column);
        if (text.empty()) {
            table_.fail(fmt::format("{} needs {}, but {}", kOpNames[static_cast<std::size_t>(op())], column,
                                    table_.column(column) ? "the cell is empty" : "there is no such column"));
        }
        return text;
    }

    U256 number(std::string_view column) const {
        // A number too long for the registers is out of range on every curve, as this one is.
        constexpr U256 kOutOfRange{{~0ULL, ~0ULL, ~0ULL, ~0ULL}};
        return U256::from_hex(digits(column)).value_or(kOutOfRange);
    }

    U256 digest(CurveId curve) const {
        digits("digest");
        return digest_to_number(curve_of(curve), hex_bytes(table_, "digest"));
    }

    const TableReader& table_;
    const EngineFacts& engine_;
    CurveId default_curve_;
};

}  // namespace

const std::vector<std::string>& curve_columns() {
    static const std::vector<std::string> columns{"op", "curve", "digest", "d",  "k", "qx",
                                                  "qy", "r",     "s",      "ax", "ay"};
    return columns;
}

JobTable parse_jobs(std::string_view text, const std::string& name, const EngineFacts& engine,
                    CurveId default_curve) {
    const std::vector<std::string>& columns = curve_columns();
    refuse_too_many_jobs(text, name, columns);
    std::istringstream input{std::string(text)};
    TableReader table(input, name, columns);
    table.required_column("op");

    JobTable result{{}, ignored_columns(table, name, columns)};
    const RowParser parser(table, engine, default_curve);
    while (table.next_row()) {
        result.jobs.push_back(parser.job());
    }
    return result;
}

std::string job_result_row(const EcJob& job, const JobRun& run) {
    const Curve& curve = curve_of(job.curve);
    const EcResult& result = run.result;
    const bool has_signature = !result.r.is_zero();
    const bool has_point = !result.point.is_infinity();
    return fmt::format("{},{:d},{},{},{},{},{},{}", kOpNames[static_cast<std::size_t>(job.op)], result.ok,
                       has_signature ? result.r.to_hex(curve.order_bytes()) : "",
                       has_signature ? result.s.to_hex(curve.order_bytes()) : "",
                       has_point ? result.point.x.to_hex(curve.field_bytes()) : "",
                       has_point ? result.point.y.to_hex(curve.field_bytes()) : "", run.cost.cycles,
                       run.cost.host_cycles);
}

}  // namespace obu
