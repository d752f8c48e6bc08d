#include "models/processors/picoblaze/port_writes.h"

#include <array>
#include <set>

#include "models/processors/picoblaze/instruction.h"

namespace obu {

std::optional<std::uint16_t> find_write(const Program& program, std::uint8_t port, std::uint8_t value) {
    using Kind = Instruction::Kind;
    std::set<std::size_t> targets;
    for (const auto word : program.words) {
        if (const Instruction op = decode(word); op.kind == Kind::Jump || op.kind == Kind::Call) {
            targets.insert(op.address);
        }
    }
    // What the registers hold, as far as a straight run of loads and outputs shows it.
    std::array<std::optional<std::uint8_t>, 16> known;
    for (std::size_t address = 0; address < program.words.size(); ++address) {
        if (targets.count(address) != 0) {
            known = {};
        }
        const Instruction op = decode(program.words[address]);
        const auto operand = [&] { return op.y_mask == 0 ? op.constant : known[op.y]; };
        if ((op.kind == Kind::OutputConstant && op.x == port && op.constant == value) ||
            (op.kind == Kind::Output && operand() == port && known[op.x].value_or(value) == value)) {
            return address;
        }
        if (op.kind == Kind::Load) {
            known[op.x] = operand();
        } else if (op.kind != Kind::Output && op.kind != Kind::OutputConstant) {
            known = {};
        }
    }
    return std::nullopt;
}

}  // namespace obu
