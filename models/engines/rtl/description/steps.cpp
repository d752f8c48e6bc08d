#include "models/engines/rtl/description/steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu::rtl {
namespace {

constexpr std::array<std::string_view, 6> kCurveParameters{"p", "a", "b", "n", "gx", "gy"};
constexpr unsigned kMaxParentheses = 16;

bool is_word_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$';
}

template <typename Enum, std::size_t N>
std::optional<Enum> named(const std::string& name, const std::vector<Enum>& allowed,
                          const std::array<std::string_view, N>& names) {
    for (const Enum one : allowed) {
        if (names[static_cast<std::size_t>(one)] == name) {
            return one;
        }
    }
    return std::nullopt;
}

template <typename Enum, std::size_t N>
std::string names_of(const std::vector<Enum>& allowed, const std::array<std::string_view, N>& names) {
    std::string text;
    for (const Enum one : allowed) {
        text += fmt::format("{}{}", text.empty() ? "" : ", ", names[static_cast<std::size_t>(one)]);
    }
    return text.empty() ? "none" : text;
}

/// Reads one step, or the head of a loop.
class StepParser {
public:
    struct Loop {
        std::string variable;
        long first = 0;
        long last = 0;
        std::string_view body;
    };

    StepParser(std::string_view text, const std::string& where, const Vocabulary& words,
               std::string variable = "", long count = 0)
        : rest_(trim(text)),
          origin_(fmt::format("{}: {}", where, shown(trim(text)))),
          words_(words),
          variable_(std::move(variable)),
          count_(count) {}

    std::optional<Loop> loop() {
        if (!accept("for")) {
            return std::nullopt;
        }
        Loop loop{to_lower(take())};
        if (is_reserved(loop.variable)) {
            fail(fmt::format("{} has a meaning already; count with i", loop.variable));
        }
        expect("=");
        loop.first = static_cast<long>(small(kMaxSteps));
        expect("to");
        loop.last = static_cast<long>(small(kMaxSteps));
        expect(":");
        loop.body = rest_;
        return loop;
    }

    Step step() {
        Step step;
        step.origin = origin_;
        if (accept("write")) {
            step.kind = Step::Kind::Write;
            step.place = place();
            expect("=");
            step.value = value();
            step.reverses_bytes = accept("reversed");
        } else if (accept("pulse")) {
            step.kind = Step::Kind::Pulse;
            step.place = place();
            step.value = accept("=") ? value() : Value{std::nullopt, 1, {0, 1}};
        } else if (accept("poll")) {
            step.kind = Step::Kind::Poll;
            step.conditions = conditions();
        } else if (accept("wait")) {
            step.cycles = small(UINT32_MAX);
        } else if (accept("read")) {
            reading(step);
        } else if (accept("reset")) {
            step.kind = Step::Kind::Reset;
        } else {
            fail("a step begins with write, pulse, poll, wait, read or reset, and a line may begin with for");
        }
        if (!rest_.empty()) {
            fail(fmt::format("{} is too much; put a semicolon between two steps", shown(rest_)));
        }
        return step;
    }

    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(fmt::format("{}: {}", origin_, cause));
    }

private:
    std::string_view peek() const {
        for (const std::string_view pair : {"==", "!=", "<<", ">>"}) {
            if (rest_.substr(0, 2) == pair) {
                return pair;
            }
        }
        const auto letters = std::find_if_not(rest_.begin(), rest_.end(), is_word_character) - rest_.begin();
        return rest_.substr(0, std::max<std::size_t>(1, letters));
    }

    std::string take() {
        const std::string token(peek());
        rest_ = trim(rest_.substr(token.size()));
        return token;
    }

    bool accept(std::string_view token) { return to_lower(peek()) == token && !take().empty(); }

    [[noreturn]] void miss(const std::string& wanted) const {
        fail(fmt::format("expected {} {}", wanted, rest_.empty() ? "at its end" : "before " + shown(rest_)));
    }

    void expect(std::string_view token) {
        if (!accept(token)) {
            miss(shown(token));
        }
    }

    mpz_class constant(const std::string& name) {
        const Curve& curve = words_.curve;
        const std::array parameters{&curve.p,     &curve.a,           &curve.b,
                                    &curve.order, &curve.generator.x, &curve.generator.y};
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            if (name == kCurveParameters[i]) {
                has_met_parameter_ = true;
                return to_integer(*parameters[i]);
            }
        }
        if (name == "bits" || name == variable_) {
            return name == "bits" ? curve.field_bits : count_;
        }
        if (const auto found = words_.constants.find(name); found != words_.constants.end()) {
            return found->second;
        }
        fail(named(name, words_.operands, kOperandNames)
                 ? fmt::format("the operand {} cannot be computed with; it takes only a range of bits", name)
                 : fmt::format("{} is no constant, and the operands here are: {}", shown(name),
                               names_of(words_.operands, kOperandNames)));
    }

    mpz_class factor(unsigned depth) {
        if (depth < kMaxParentheses && accept("(")) {
            mpz_class inner = expression(0, depth + 1);
            expect(")");
            return inner;
        }
        if (rest_.empty() || !is_word_character(rest_[0])) {
            miss("a number");
        }
        const std::string token = to_lower(take());
        if (std::isdigit(static_cast<unsigned char>(token[0])) == 0) {
            return constant(token);
        }
        const auto number = parse_number(token);
        if (!number || peek() == "'") {
            fail("write a number as 42, 0x2A or 0b101010");
        }
        return *number;
    }

    mpz_class combine(const mpz_class& left, const std::string& sign, const mpz_class& right) const {
        if ((sign == "<<" || sign == ">>") && (right < 0 || right > kMaxBits)) {
            fail(fmt::format("a shift must be from 0 to {}", kMaxBits));
        }
        if ((sign == "/" || sign == "%") && right == 0) {
            fail("it divides by zero");
        }
        switch (sign[0]) {
            case '|':
                return left | right;
            case '<':
                return left << right.get_ui();
            case '>':
                return left >> right.get_ui();
            case '+':
                return left + right;
            case '-':
                return left - right;
            case '*':
                return left * right;
            case '/':
                return left / right;
            default:
                return left % right;
        }
    }

    /// The operators bind as in C.
    mpz_class expression(std::size_t level = 0, unsigned depth = 0) {
        static const std::vector<std::vector<std::string_view>> levels{
            {"|"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}};
        if (level == levels.size()) {
            return factor(depth);
        }
        mpz_class number = expression(level + 1, depth);
        while (std::count(levels[level].begin(), levels[level].end(), peek()) > 0) {
            const std::string sign = take();
            number = combine(number, sign, expression(level + 1, depth));
            if (bit_length(number) > kMaxBits) {
                fail(fmt::format("a number is longer than the limit of {} bits", kMaxBits));
            }
        }
        return number;
    }

    mpz_class natural() {
        mpz_class number = expression();
        if (number < 0) {
            fail("the value is negative");
        }
        return number;
    }

    std::uint64_t small(std::uint64_t most) {
        const mpz_class number = expression();
        if (number < 0 || number > most) {
            fail(fmt::format("{} must be from 0 to {}", shown(number.get_str()), most));
        }
        return number.get_ui();
    }

    std::optional<Slice> slice(unsigned bits) {
        if (!accept("[")) {
            return std::nullopt;
        }
        const auto one = static_cast<unsigned>(small(bits - 1));
        const auto other = accept(":") ? static_cast<unsigned>(small(bits - 1)) : one;
        expect("]");
        if (other > one) {
            fail("give a range of bits as [high:low]");
        }
        return Slice{other, one - other + 1};
    }

    Place place() {
        Place place;
        if (rest_.empty() || (!is_word_character(rest_[0]) && rest_[0] != '(')) {
            miss("a port, a register or an address");
        }
        if (rest_[0] == '(' || std::isdigit(static_cast<unsigned char>(rest_[0])) != 0) {
            place.on_bus = Register{small(UINT64_MAX)};
            place.name = fmt::format("{:#x}", place.on_bus->address);
        } else {
            place.name = take();
            if (const auto found = words_.registers.find(to_lower(place.name));
                found != words_.registers.end()) {
                place.on_bus = found->second;
            }
        }
        place.slice = slice(kMaxBits);
        return place;
    }

    Value value() {
        const unsigned field_bits = words_.curve.field_bits;
        if (const auto operand = named(to_lower(peek()), words_.operands, kOperandNames)) {
            take();
            return {operand, 0, slice(256).value_or(Slice{0, operand == Operand::Parity ? 1 : field_bits})};
        }
        has_met_parameter_ = false;
        const mpz_class number = natural();
        const Slice whole{0, std::max(bit_length(number), has_met_parameter_ ? field_bits : 0)};
        return {std::nullopt, number, slice(kMaxBits).value_or(whole)};
    }

    std::vector<Condition> conditions() {
        std::vector<Condition> all;
        do {
            Condition& condition = all.emplace_back(Condition{place()});
            const bool is_equality = accept("==");
            // A place alone must not be zero.
            condition.wants_equal = is_equality;
            condition.number = is_equality || accept("!=") ? natural() : mpz_class(0);
        } while (accept("or"));
        if (peek() == "=") {
            fail("compare with == or !=");
        }
        return all;
    }

    void reading(Step& step) {
        step.kind = Step::Kind::Read;
        const auto result = named(to_lower(peek()), words_.results, kResultNames);
        if (!result) {
            fail(fmt::format("write read RESULT = PLACE; the results here are: {}",
                             names_of(words_.results, kResultNames)));
        }
        take();
        step.result = *result;
        step.result_slice = slice(256).value_or(Slice{0, words_.curve.field_bits});
        expect("=");
        if (result == Result::Ok) {
            step.conditions = conditions();
        } else {
            step.place = place();
            step.reverses_bytes = accept("reversed");
        }
    }

    std::string_view rest_;
    std::string origin_;
    const Vocabulary& words_;
    std::string variable_;
    long count_;
    bool has_met_parameter_ = false;
};

}  // namespace

void parse_steps(std::string_view line, const std::string& where, const Vocabulary& words,
                 std::vector<Step>& steps) {
    StepParser head(line, where, words);
    const auto loop = head.loop().value_or(StepParser::Loop{"", 0, 0, line});
    const long direction = loop.first <= loop.last ? 1 : -1;
    for (long count = loop.first; count != loop.last + direction; count += direction) {
        for (std::size_t start = 0; start < loop.body.size();) {
            const auto end = std::min(loop.body.find_first_of(";\n", start), loop.body.size());
            if (const auto text = trim(loop.body.substr(start, end - start)); !text.empty()) {
                steps.push_back(StepParser(text, where, words, loop.variable, count).step());
            }
            if (steps.size() > kMaxSteps) {
                head.fail(fmt::format("more than the limit of {} steps", kMaxSteps));
            }
            start = end + 1;
        }
    }
}

std::optional<mpz_class> parse_number(std::string_view text) {
    std::string digits = to_lower(trim(text));
    digits.erase(std::remove(digits.begin(), digits.end(), '_'), digits.end());
    const int base = digits.rfind("0x", 0) == 0 ? 16 : digits.rfind("0b", 0) == 0 ? 2 : 10;
    digits.erase(0, base == 10 ? 0 : 2);
    mpz_class number;
    if (digits.empty() || !std::all_of(digits.begin(), digits.end(), is_word_character) ||
        number.set_str(digits, base) != 0 || bit_length(number) > kMaxBits) {
        return std::nullopt;
    }
    return number;
}

bool is_reserved(std::string_view name) {
    return name == "bits" || std::count(kOperandNames.begin(), kOperandNames.end(), name) > 0 ||
           std::count(kCurveParameters.begin(), kCurveParameters.end(), name) > 0;
}

mpz_class to_integer(const U256& number) {
    return mpz_class(number.to_hex(1), 16);
}

unsigned bit_length(const mpz_class& number) {
    return static_cast<unsigned>(mpz_sizeinbase(number.get_mpz_t(), 2));
}

}  // namespace obu::rtl
