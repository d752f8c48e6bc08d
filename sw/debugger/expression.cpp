#include "sw/debugger/expression.h"

#include <fmt/core.h>

#include <cctype>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "sw/assembler/literals.h"
#include "sw/debugger/numbers.h"
#include "sw/debugger/peripherals.h"
#include "sw/debugger/source_map.h"
#include "sw/debugger/time_text.h"

namespace obu {
namespace {

using Value = std::int64_t;

/// Also bounds the depth of the recursion.
constexpr std::size_t kMaxExpressionBytes = 1000;

struct Operator {
    std::string_view spelling;
    /// Unlike in C, & binds tighter than ==, so that `STATUS & 04 == 0` means what it seems to.
    int precedence;
    Value (*apply)(Value, Value);
};

Value wrapped(std::uint64_t value) {
    return static_cast<Value>(value);
}

// A spelling stands before any that it starts with.
constexpr std::array<Operator, 15> kOperators{{
    {"||", 1, [](Value a, Value b) -> Value { return a != 0 || b != 0; }},
    {"&&", 2, [](Value a, Value b) -> Value { return a != 0 && b != 0; }},
    {"<<", 7, [](Value a, Value b) { return wrapped(static_cast<std::uint64_t>(a) << (b & 63)); }},
    {">>", 7, [](Value a, Value b) { return a >> (b & 63); }},
    {"==", 3, [](Value a, Value b) -> Value { return a == b; }},
    {"!=", 3, [](Value a, Value b) -> Value { return a != b; }},
    {"<=", 3, [](Value a, Value b) -> Value { return a <= b; }},
    {">=", 3, [](Value a, Value b) -> Value { return a >= b; }},
    {"<", 3, [](Value a, Value b) -> Value { return a < b; }},
    {">", 3, [](Value a, Value b) -> Value { return a > b; }},
    {"|", 4, [](Value a, Value b) { return a | b; }},
    {"^", 5, [](Value a, Value b) { return a ^ b; }},
    {"&", 6, [](Value a, Value b) { return a & b; }},
    {"+", 8, [](Value a, Value b) { return wrapped(static_cast<std::uint64_t>(a) + b); }},
    {"-", 8, [](Value a, Value b) { return wrapped(static_cast<std::uint64_t>(a) - b); }},
}};

constexpr std::array<std::pair<std::string_view, Value (*)(const MachineView&)>, 7> kVariables{{
    {"z", [](const MachineView& view) -> Value { return view.state.zero; }},
    {"c", [](const MachineView& view) -> Value { return view.state.carry; }},
    {"ie", [](const MachineView& view) -> Value { return view.state.interrupts_enabled; }},
    {"bank", [](const MachineView& view) -> Value { return view.state.bank; }},
    {"pc", [](const MachineView& view) -> Value { return view.state.pc; }},
    {"depth", [](const MachineView& view) -> Value { return view.state.depth; }},
    {"time", [](const MachineView& view) -> Value { return view.time.count(); }},
}};

Expression constant(Value value) {
    return [value](const MachineView&) { return value; };
}

std::optional<Value> parse_number(std::string_view word) {
    const auto tick = word.find('\'');
    const auto suffix = tick == std::string_view::npos ? "" : word.substr(tick);
    const int radix = suffix.empty() ? 16 : suffix == "'d" ? 10 : suffix == "'b" ? 2 : 0;
    const auto value = radix != 0 ? parse_whole(word.substr(0, tick), radix) : std::nullopt;
    const auto time = parse_time(word);
    return value ? std::optional(wrapped(*value)) : time ? std::optional<Value>(time->count()) : std::nullopt;
}

Value read_port(const MachineView& view, Value port) {
    const auto value = port >= 0 && port <= 0xFF ? view.peek(port) : std::nullopt;
    if (!value) {
        throw InputError(fmt::format("port {:02X} cannot be read now", port));
    }
    return *value;
}

class Parser {
public:
    Parser(std::string_view text, const PicoBlazeParams& processor)
        : rest_(trim(text)), processor_(processor) {}

    Expression whole() {
        if (rest_.size() > kMaxExpressionBytes) {
            throw InputError(fmt::format("an expression has at most {} characters", kMaxExpressionBytes));
        }
        Expression result = binary(1);
        if (!rest_.empty()) {
            fail("an operator such as ==");
        }
        return result;
    }

    bool is_constant() const { return is_constant_; }

private:
    [[noreturn]] void fail(std::string_view expected) const {
        throw InputError(rest_.empty() ? fmt::format("expected {} at the end of the expression", expected)
                                       : fmt::format("expected {} at {}", expected, shown(rest_)));
    }

    bool take(std::string_view spelling) {
        const bool is_next = rest_.substr(0, spelling.size()) == spelling;
        if (is_next) {
            rest_ = trim(rest_.substr(spelling.size()));
        }
        return is_next;
    }

    Expression closed_by(std::string_view bracket) {
        Expression inner = binary(1);
        if (!take(bracket)) {
            fail(bracket);
        }
        return inner;
    }

    Expression binary(int least_precedence) {
        Expression left = unary();
        for (;;) {
            const auto* op =
                std::find_if(kOperators.begin(), kOperators.end(), [&](const Operator& candidate) {
                    return rest_.substr(0, candidate.spelling.size()) == candidate.spelling;
                });
            if (op == kOperators.end() || op->precedence < least_precedence) {
                return left;
            }
            take(op->spelling);
            const std::optional<bool> decisive = op->spelling == "||"   ? std::optional(true)
                                                 : op->spelling == "&&" ? std::optional(false)
                                                                        : std::nullopt;
            left = [op, decisive, a = std::move(left),
                    b = binary(op->precedence + 1)](const MachineView& view) {
                const Value first = a(view);
                return op->apply(first, decisive == (first != 0) ? first : b(view));
            };
        }
    }

    Expression unary() {
        if (take("!")) {
            return [a = unary()](const MachineView& view) -> Value { return a(view) == 0; };
        }
        if (take("~")) {
            return [a = unary()](const MachineView& view) { return a(view) ^ 0xFF; };
        }
        if (take("(")) {
            return closed_by(")");
        }
        std::size_t length = 0;
        while (length < rest_.size() &&
               (std::isalnum(static_cast<unsigned char>(rest_[length])) != 0 ||
                std::string_view("_.'").find(rest_[length]) != std::string_view::npos)) {
            ++length;
        }
        if (length == 0) {
            fail("a name or a number");
        }
        const std::string word(rest_.substr(0, length));
        take(word);
        return take("[") ? element(to_lower(word), closed_by("]")) : name(word);
    }

    Expression element(const std::string& space, Expression index) {
        is_constant_ = false;
        if (space == "port") {
            return
                [index = std::move(index)](const MachineView& view) { return read_port(view, index(view)); };
        }
        if (space != "scratch") {
            throw InputError(fmt::format("unknown {}; there are scratch[] and port[]", shown(space + "[]")));
        }
        return
            [index = std::move(index), size = processor_.scratchpad_bytes](const MachineView& view) -> Value {
                const Value address = index(view);
                if (address < 0 || address >= size) {
                    throw InputError(
                        fmt::format("scratchpad address {:02X} is past its {} bytes", address, size));
                }
                return view.state.scratchpad[address];
            };
    }

    Expression name(const std::string& word) {
        const Program& program = processor_.program;
        const auto renamed = program.register_names.find(word);
        if (const auto number =
                renamed != program.register_names.end() ? renamed->second : psm::default_register(word)) {
            return variable([index = *number](const MachineView& view) -> Value {
                return view.state.registers()[index];
            });
        }
        // The firmware's constant of the same name is the register's port, but its content is what one asks
        // for.
        if (const Peripheral* peripheral = find_peripheral(word);
            peripheral != nullptr && peripheral->name == word) {
            return content_of(*peripheral);
        }
        if (const auto found = program.constants.find(word); found != program.constants.end()) {
            return constant(found->second);
        }
        if (const auto found = program.labels.find(word); found != program.labels.end()) {
            return constant(found->second);
        }
        return built_in(word);
    }

    Expression built_in(const std::string& word) {
        const std::string lower = to_lower(word);
        for (const auto& [spelling, read] : kVariables) {
            if (lower == spelling) {
                return variable(read);
            }
        }
        if (lower == "value") {
            return variable([](const MachineView& view) -> Value {
                if (!view.accessed) {
                    throw InputError("only the condition of a watchpoint has a \"value\"");
                }
                return *view.accessed;
            });
        }
        if (const Peripheral* peripheral = find_peripheral(word)) {
            return content_of(*peripheral);
        }
        if (const auto number = parse_number(lower)) {
            return constant(*number);
        }
        throw InputError(with_suggestion(fmt::format("unknown name {}", shown(word)), word, known_names()));
    }

    Expression content_of(const Peripheral& peripheral) {
        if (!is_readable(peripheral)) {
            throw InputError(
                fmt::format("{} is write-only; watch it to see what is written", peripheral.name));
        }
        return variable([port = peripheral.port](const MachineView& view) { return read_port(view, port); });
    }

    Expression variable(Expression read) {
        is_constant_ = false;
        return read;
    }

    std::vector<std::string> known_names() const {
        std::vector<std::string> names = peripheral_names();
        const auto add_keys = [&](const auto& table) {
            for (const auto& entry : table) {
                names.emplace_back(entry.first);
            }
        };
        add_keys(processor_.program.register_names);
        add_keys(processor_.program.constants);
        add_keys(processor_.program.labels);
        add_keys(kVariables);
        return names;
    }

    std::string_view rest_;
    const PicoBlazeParams& processor_;
    bool is_constant_ = true;
};

}  // namespace

Expression parse_expression(std::string_view text, const PicoBlazeParams& processor) {
    return Parser(text, processor).whole();
}

std::int64_t parse_constant(std::string_view text, const PicoBlazeParams& processor) {
    Parser parser(text, processor);
    const Expression expression = parser.whole();
    if (!parser.is_constant()) {
        throw InputError(fmt::format("{} is not a constant", shown(trim(text))));
    }
    return expression({CoreState{}});
}

}  // namespace obu
