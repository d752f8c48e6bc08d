#include "platform/validation/lattice_jobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "models/lib/base/text.h"
#include "models/lib/crypto/schemes/lattice.h"
#include "platform/config/value_text.h"
#include "platform/validation/job_cells.h"
#include "platform/validation/job_table.h"

namespace obu {
namespace {

using lattice::falcon::Encoding;

const std::vector<std::string>& lattice_columns() {
    static const std::vector<std::string> columns{"op",      "scheme",  "seed",      "public_key",
                                                  "message", "context", "signature", "rnd"};
    return columns;
}

constexpr std::array<std::pair<std::string_view, Operation>, 3> kLatticeOps{
    {{"keygen", Operation::DeriveKey}, {"sign", Operation::Sign}, {"verify", Operation::Verify}}};

std::string_view op_name(Operation operation) {
    return std::find_if(kLatticeOps.begin(), kLatticeOps.end(),
                        [&](const auto& op) { return op.second == operation; })
        ->first;
}

struct NamedScheme {
    std::string name;
    const Scheme* scheme;
    Encoding encoding = Encoding::Padded;
};

const std::vector<NamedScheme>& named_schemes() {
    static const auto all = [] {
        std::vector<NamedScheme> names;
        for (const Scheme* scheme : lattice_schemes()) {
            const std::string& name = scheme->facts().name;
            names.push_back({name, scheme});
            if (name == lattice::falcon::kName) {
                names.push_back({name + "-compressed", scheme, Encoding::Compressed});
                names.push_back({name + "-ct", scheme, Encoding::ConstantTime});
            }
        }
        return names;
    }();
    return all;
}

const NamedScheme* scheme_named(std::string_view typed) {
    // PQClean and liboqs write Falcon-padded-512.
    const std::string name = squeezed(typed) == "falconpadded512" ? "falcon512" : squeezed(typed);
    const auto& all = named_schemes();
    const auto found = std::find_if(all.begin(), all.end(),
                                    [&](const NamedScheme& one) { return squeezed(one.name) == name; });
    return found == all.end() ? nullptr : &*found;
}

class LatticeRowParser {
public:
    LatticeRowParser(const TableReader& table, const Scheme* default_scheme)
        : table_(table), default_scheme_(default_scheme) {}

    lattice::Task task() const {
        const Operation wanted = operation();
        const NamedScheme& named = scheme();
        lattice::Task task{{named.scheme, wanted}, {}, named.encoding};
        Job& job = task.job;
        if (job.operation == Operation::Verify) {
            job.key = operand("public_key");
            job.signature = operand("signature");
        } else if (!has_real_signing(*job.scheme)) {
            table_.fail(fmt::format("the engine has no {} for {}, which it only verifies",
                                    op_name(job.operation), named.name));
        } else {
            job.private_key = operand("seed");
        }
        if (job.operation != Operation::DeriveKey) {
            job.digest = operand("message");
            task.context = hex_bytes(table_, "context");
        }
        if (job.operation == Operation::Sign) {
            const Bytes random = hex_bytes(table_, "rnd");
            job.nonce = random.empty() ? Blob(job.scheme->facts().secret_bytes()) : Blob(random);
        }
        return task;
    }

private:
    std::string_view cell(std::string_view column) const { return table_.cell(table_.column(column)); }

    Operation operation() const {
        for (const auto& [name, operation] : kLatticeOps) {
            if (squeezed(cell("op")) == name) {
                return operation;
            }
        }
        table_.fail(
            fmt::format("the lattice engine has no op {}; give keygen, sign or verify", shown(cell("op"))));
    }

    const NamedScheme& scheme() const {
        const std::string_view typed = cell("scheme");
        const bool is_default = typed.empty() && default_scheme_ != nullptr;
        if (const NamedScheme* named = scheme_named(is_default ? default_scheme_->facts().name : typed)) {
            return *named;
        }
        std::vector<std::string> names;
        for (const NamedScheme& known : named_schemes()) {
            names.push_back(known.name);
        }
        table_.fail(fmt::format(
            "{}; give {}",
            typed.empty() ? "the row names no scheme" : "the lattice engine has no scheme " + shown(typed),
            listed(names, "or")));
    }

    /// An empty cell is an operand of no bytes.
    Blob operand(std::string_view column) const {
        if (!table_.column(column)) {
            table_.fail(
                fmt::format("{} needs {}, but there is no such column", op_name(operation()), column));
        }
        return Blob(hex_bytes(table_, column));
    }

    const TableReader& table_;
    const Scheme* default_scheme_;
};

/// Why the job will fail before it starts; empty if it will start.
std::string wrong_length_in(const lattice::Task& task) {
    const Job& job = task.job;
    const SchemeFacts& facts = job.scheme->facts();
    const bool is_falcon = ml_dsa_under(*job.scheme) == nullptr;
    const auto unless = [&facts](bool fits, std::string_view column, ByteSpan operand,
                                 std::string_view right) {
        return fits ? ""
                    : fmt::format("{} has {} bytes, where {} has {}", column, operand.size(), facts.name,
                                  right);
    };
    const auto of_size = [&](std::string_view column, ByteSpan operand, std::size_t bytes) {
        return unless(operand.size() == bytes, column, operand, std::to_string(bytes));
    };
    std::vector<std::string> causes{
        unless(task.context.size() <= (is_falcon ? 0 : lattice::ml_dsa::kMaxContextBytes), "context",
               task.context, is_falcon ? "none" : "at most 255")};
    if (job.operation != Operation::Verify) {
        causes.push_back(of_size("seed", job.private_key, facts.secret_bytes()));
        causes.push_back(job.nonce.empty() ? "" : of_size("rnd", job.nonce, facts.secret_bytes()));
    } else {
        causes.push_back(of_size("public_key", job.key, facts.key_bytes));
        causes.push_back(
            is_falcon ? unless(lattice::falcon::is_signature_length(job.signature.size(), task.encoding),
                               "signature", job.signature,
                               "666, falcon-512-ct 809, and falcon-512-compressed no padding")
                      : of_size("signature", job.signature, facts.signature_bytes));
    }
    const auto cause =
        std::find_if(causes.begin(), causes.end(), [](const std::string& text) { return !text.empty(); });
    return cause == causes.end() ? "" : *cause;
}

}  // namespace

bool holds_lattice_jobs(std::string_view text, const std::string& name) {
    std::vector<std::string> columns = curve_columns();
    columns.insert(columns.end(), lattice_columns().begin() + 1, lattice_columns().end());
    std::istringstream input{std::string(text)};
    TableReader table(input, name, columns);
    const auto is_there = [&table](const std::string& column) { return table.column(column).has_value(); };
    // The first column of either kind is op.
    if (std::none_of(curve_columns().begin() + 1, curve_columns().end(), is_there)) {
        return true;
    }
    return table.next_row() && scheme_named(table.cell(table.column("scheme"))) != nullptr;
}

LatticeJobTable parse_lattice_jobs(std::string_view text, const std::string& name,
                                   const Scheme* default_scheme) {
    refuse_too_many_jobs(text, name, lattice_columns());
    std::istringstream input{std::string(text)};
    TableReader table(input, name, lattice_columns());
    table.required_column("op");

    LatticeJobTable result{{}, ignored_columns(table, name, lattice_columns())};
    const LatticeRowParser parser(table, default_scheme);
    constexpr std::size_t kMostLengthsShown = 5;
    std::size_t wrong_lengths = 0;
    while (table.next_row()) {
        const std::string cause = wrong_length_in(result.tasks.emplace_back(parser.task()));
        if (!cause.empty() && ++wrong_lengths <= kMostLengthsShown) {
            result.warnings.push_back(fmt::format("{}:{}: the job fails: {}", name, table.line(), cause));
        }
    }
    if (wrong_lengths > kMostLengthsShown) {
        result.warnings.push_back(
            fmt::format("{}: {} jobs in all fail for an operand's length", name, wrong_lengths));
    }
    return result;
}

std::string lattice_result_row(const lattice::Task& task, const lattice::TaskRun& run) {
    const Operation operation = task.job.operation;
    const std::string output = to_hex(run.result.output);
    return fmt::format("{},{:d},{},{},{}", op_name(operation), run.result.ok,
                       operation == Operation::DeriveKey ? output : "",
                       operation == Operation::Sign ? output : "", run.cycles);
}

}  // namespace obu
