#include "sw/assembler/symbols.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "models/lib/base/text.h"
#include "sw/assembler/dialects.h"
#include "sw/assembler/literals.h"

namespace obu::psm {
namespace {

constexpr std::size_t kMaxNameLength = 128;
constexpr unsigned kMaxConstantChain = 16;
/// For a similar name: two for each error that is reported, since a constant's is found at its first use too.
constexpr unsigned kMaxSearches = 200;

constexpr std::pair<const char*, int> kControlCharacters[] = {
    {"NUL", 0x00}, {"BEL", 0x07}, {"BS", 0x08},  {"HT", 0x09},  {"LF", 0x0A}, {"VT", 0x0B},
    {"CR", 0x0D},  {"ESC", 0x1B}, {"DEL", 0x7F}, {"DCS", 0x90}, {"ST", 0x9C},
};

/// Passes through the constants on a chain, each of which ignores the LineError of the next.
struct EndlessChain {};

void check_name(const Token& name) {
    if (!is_name(name.text)) {
        throw LineError(name, fmt::format("{} is not a name: use letters, digits and _", name.quoted()));
    }
    if (name.text.size() > kMaxNameLength) {
        throw LineError(name, fmt::format("a name has at most {} characters", kMaxNameLength));
    }
}

std::string label_key(const Token& name, std::string_view scope) {
    return std::string(name.starts_with('.') ? scope.substr(0, kMaxNameLength) : "").append(name.text);
}

bool names_environment(const Token& operand) {
    return same_letters(operand.text.substr(0, 5), "%PSM_");
}

/// The operand's own text, or that of the environment variable that it names.
std::string expanded(const Token& operand) {
    if (!names_environment(operand)) {
        return std::string(operand.text);
    }
    const auto name = operand.ends_with('%') ? operand.inside() : operand.part(1);
    const char* value = std::getenv(std::string(name.text).c_str());
    if (value == nullptr) {
        throw LineError(operand, fmt::format("the environment variable {} is not set", name.quoted()));
    }
    return std::string(trim(value));
}

/// The names among which a slip is looked for: more than any program that fits the memory can use.
template <typename Table>
std::vector<std::string> names_in(const Table& table) {
    constexpr std::size_t kMaxNames = 8192;
    std::vector<std::string> names;
    for (auto entry = table.begin(); entry != table.end() && names.size() < kMaxNames; ++entry) {
        names.push_back(entry->first);
    }
    return names;
}

}  // namespace

Symbols::Symbols(const Diagnostics& diagnostics, std::time_t build_time, bool complete)
    : diagnostics_(diagnostics), complete_(complete) {
    const auto constant = [&](const char* name, int value) {
        constants_[name] = {fmt::format("{:02X}", value)};
    };
    for (const auto& [name, value] : kControlCharacters) {
        constant(name, value);
    }
    std::tm time{};
    gmtime_r(&build_time, &time);
    constant("timestamp_hours", time.tm_hour);
    constant("timestamp_minutes", time.tm_min);
    constant("timestamp_seconds", time.tm_sec);
    constant("datestamp_year", time.tm_year % 100);
    constant("datestamp_month", time.tm_mon + 1);
    constant("datestamp_day", time.tm_mday);

    const auto string = [&](const char* name, const char* format) {
        std::array<char, 32> text{};
        const auto length = std::strftime(text.data(), text.size(), format, &time);
        lists_[name].value.assign(text.begin(), text.begin() + length);
    };
    string("timestamp$", "%H:%M:%S");
    string("datestamp$", "%d %b %Y");
    string("KCPSM6_version$", "v2.70");
}

template <typename Value>
Value& Symbols::define(Table<Value>& table, const std::string& key, const Token& name, const Line& line) {
    auto& symbol = table[key];
    if (symbol.line != nullptr) {
        throw LineError(name, fmt::format("{} is already defined at {}", name.quoted(),
                                          diagnostics_.name(symbol.line->place)));
    }
    symbol = {{}, &line};
    return symbol.value;
}

void Symbols::define_label(const Line& line, unsigned address) {
    const auto& name = line.statement.label;
    check_name(name.starts_with('.') ? name.part(1) : name);
    if (name.text.size() <= 3 && parse_digits(name.text, 10)) {
        throw LineError(name, fmt::format("the label {} reads as an address; rename it", name.quoted()));
    }
    define(labels_, label_key(name, line.scope), name, line) = address;
}

void Symbols::define_constant(const Line& line) {
    const auto& operands = line.statement.operands;
    line.statement.expect_operands(2, 2, "name, 3F");
    const auto& name = operands[0];
    check_name(name);
    if (default_register(name.text) || parse_digits(name.text, 16).value_or(0x100) <= 0xFF) {
        throw LineError(name, fmt::format("the name {} reads as a {}; rename it", name.quoted(),
                                          default_register(name.text) ? "register" : "hex number"));
    }
    auto& value = define(constants_, std::string(name.text), name, line);
    value = expanded(operands[1]);
}

void Symbols::define_list(const Line& line, char mark) {
    const auto& operands = line.statement.operands;
    const bool is_string = mark == '$';
    line.statement.expect_operands(2, 2, is_string ? "name$, \"text\"" : "name#, [1F, 20]");
    const auto& name = operands[0];
    if (!name.ends_with(mark)) {
        throw LineError(name,
                        fmt::format("the name of a {} ends in {}", is_string ? "string" : "table", mark));
    }
    check_name({name.text.substr(0, name.text.size() - 1), name.column});
    auto& items = define(lists_, std::string(name.text), name, line);
    auto text = expanded(operands[1]);
    if (is_string && names_environment(operands[1]) && !Token{text}.enclosed_by('"', '"')) {
        text = '"' + text + '"';
    }
    const Token value{text, operands[1].column};
    items = is_string ? parse_string(value) : parse_table(value);
}

void Symbols::check_constant(const Line& line) const {
    const auto& operands = line.statement.operands;
    const auto constant = operands.empty() ? constants_.end() : constants_.find(operands[0].text);
    if (constant == constants_.end() || constant->second.line != &line) {
        return;
    }
    try {
        evaluate({constant->second.value, operands[1].column}, line.scope, 8, 0);
    } catch (const EndlessChain&) {
        throw LineError(operands[1],
                        fmt::format("the constant is defined by itself, or through more than {} others",
                                    kMaxConstantChain));
    }
}

void Symbols::rename_register(const Statement& statement) {
    statement.expect_operands(2, 2, "s0, name");
    const auto number = register_number(statement.operands[0]);
    const auto& name = statement.operands[1];
    check_name(name);
    if (default_register(name.text) == number) {
        register_names_[number].clear();
        return;
    }
    if (default_register(name.text) || find_register(name).value_or(number) != number) {
        throw LineError(name, fmt::format("{} is the name of another register", name.quoted()));
    }
    register_names_[number] = name.text;
    all_register_names_[register_names_[number]] = static_cast<std::uint8_t>(number);
    const auto constant = constants_.find(name.text);
    if (constant != constants_.end() && constant->second.line != nullptr) {
        throw LineError(name, fmt::format("{} is also a constant, defined at {}", name.quoted(),
                                          diagnostics_.name(constant->second.line->place)));
    }
}

std::optional<unsigned> Symbols::find_register(const Token& operand) const {
    if (const auto number = default_register(operand.text)) {
        if (!register_names_[*number].empty()) {
            throw LineError(operand, fmt::format("NAMEREG has renamed {} to \"{}\"; use that name",
                                                 operand.text, register_names_[*number]));
        }
        return number;
    }
    const auto named = std::find(register_names_.begin(), register_names_.end(), operand.text);
    if (operand.text.empty() || named == register_names_.end()) {
        return std::nullopt;
    }
    return static_cast<unsigned>(named - register_names_.begin());
}

std::vector<std::string> Symbols::with_register_names(std::vector<std::string> names) const {
    std::copy_if(register_names_.begin(), register_names_.end(), std::back_inserter(names),
                 [](const std::string& name) { return !name.empty(); });
    return names;
}

unsigned Symbols::register_number(const Token& operand) const {
    if (const auto number = find_register(operand)) {
        return *number;
    }
    if (!complete_ && is_name(operand.text)) {
        return 0;
    }
    const auto nearest = nearest_name(operand.text, with_register_names({}));
    throw LineError(operand, fmt::format("{} is not a register; {}", operand.quoted(),
                                         nearest ? fmt::format("did you mean \"{}\"?", *nearest)
                                                 : "use s0 to sF, or the name that NAMEREG last gave one"));
}

std::uint32_t Symbols::unknown(const Token& name, std::string_view kind, const Candidates& known) const {
    auto advice = operand_advice(name);
    if (!complete_ && advice.empty()) {
        return 0;
    }
    const bool searches = advice.empty() && ++searches_ <= kMaxSearches;
    if (const auto nearest = searches ? nearest_name(name.text, known()) : std::nullopt) {
        advice = fmt::format("; did you mean \"{}\"?", *nearest);
    }
    throw LineError(name, fmt::format("unknown {} {}{}", kind, name.quoted(), advice));
}

std::uint32_t Symbols::label(const Token& name, std::string_view scope) const {
    const auto found = labels_.find(label_key(name, scope));
    if (found == labels_.end()) {
        return complete_ ? unknown(name, "label", [this] { return names_in(labels_); }) : 0;
    }
    return found->second.value;
}

std::uint32_t Symbols::address(const Token& operand, std::string_view scope) const {
    const auto literal = labels_.count(operand.text) != 0 ? std::nullopt : parse_literal(operand, 12);
    return literal ? *literal : label(operand, scope);
}

std::uint32_t Symbols::constant_value(const Symbol<std::string>& constant, unsigned depth) const {
    if (depth > kMaxConstantChain) {
        throw EndlessChain{};
    }
    if (faulty_constants_.count(&constant) != 0) {
        return 0;
    }
    try {
        return evaluate({constant.value}, constant.line != nullptr ? constant.line->scope : "", 8, depth);
    } catch (const LineError&) {
        faulty_constants_.insert(&constant);
        return 0;  // check_constant reports it where the constant is defined
    }
}

std::uint32_t Symbols::evaluate(const Token& operand, std::string_view scope, unsigned bits,
                                unsigned depth) const {
    const auto mask = (1U << bits) - 1;
    if (operand.starts_with('~') && !operand.part(1).starts_with('~')) {
        return ~evaluate(operand.part(1), scope, std::max(bits, 8U), depth) & mask;
    }
    const auto fitting = [&](std::uint32_t value) {
        if (value > mask) {
            throw LineError(operand, fmt::format("{} is {:02X}, which does not fit in {} bits",
                                                 operand.quoted(), value, bits));
        }
        return value;
    };
    if (const auto constant = constants_.find(operand.text); constant != constants_.end()) {
        return fitting(constant_value(constant->second, depth + 1));
    }
    const auto tick = operand.text.rfind('\'');
    if (const auto half = operand.part(tick).text;
        same_letters(half, "'upper") || same_letters(half, "'lower")) {
        const auto whole = label(operand.part(0, tick), scope);
        return fitting(same_letters(half, "'upper") ? whole >> 8 & 0xF : whole & 0xFF);
    }
    if (const auto literal = parse_literal(operand, bits)) {
        return *literal;
    }
    if (labels_.count(operand.text) != 0) {
        throw LineError(operand,
                        fmt::format("a label has 12 bits; write {0}'upper or {0}'lower", operand.text));
    }
    if (find_list(operand) != nullptr) {
        throw LineError(operand, "only OUTPUTK and LOAD&RETURN take a string or table, as their value");
    }
    if (find_register(operand)) {
        throw LineError(operand, fmt::format("expected a constant, but {} is a register", operand.quoted()));
    }
    if (complete_ && (operand.ends_with('$') || operand.ends_with('#'))) {
        return unknown(operand, "string or table", [this] { return names_in(lists_); });
    }
    return unknown(operand, "name", [this] { return with_register_names(names_in(constants_)); });
}

std::uint32_t Symbols::data(const Token& operand, std::string_view scope, unsigned bits) const {
    try {
        return evaluate(operand, scope, bits, 0);
    } catch (const EndlessChain&) {
        return 0;  // as in constant_value
    }
}

const std::vector<std::uint8_t>* Symbols::find_list(const Token& operand) const {
    const auto found = lists_.find(operand.text);
    return found == lists_.end() ? nullptr : &found->second.value;
}

void Symbols::export_to(Program& program) const {
    for (const auto& [name, symbol] : labels_) {
        program.labels[name] = static_cast<std::uint16_t>(symbol.value);
    }
    for (const auto& [name, symbol] : constants_) {
        if (symbol.line != nullptr) {
            program.constants[name] = static_cast<std::uint8_t>(constant_value(symbol, 0));
        }
    }
    program.register_names = all_register_names_;
}

}  // namespace obu::psm
