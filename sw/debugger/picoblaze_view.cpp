#include <fmt/core.h>

#include "models/processors/picoblaze/core.h"
#include "models/processors/picoblaze/location.h"
#include "sw/debugger/code_view.h"
#include "sw/debugger/source_map.h"

namespace obu {
namespace {

class PicoBlazeView final : public CodeView {
public:
    explicit PicoBlazeView(const Core& core)
        : core_(core), program_(core.params().program), source_(program_) {}

    Step next_step() override {
        const CoreState& state = core_.state();
        return {state.pc, state.depth, state.depth, kClocksPerSlot,
                core_.instruction_at(state.pc).is_taken(state.zero, state.carry)};
    }
    Step entry_step() override {
        const CoreState& state = core_.state();
        const auto depth = static_cast<std::uint8_t>(state.depth - 1);
        return {state.stack[depth].address, depth, depth, kClocksPerSlot, false};
    }
    CodeAddress start() const override { return 0; }
    CodeAddress handler() const override { return core_.params().interrupt_vector; }

    std::string name() const override { return program_.name; }
    const std::vector<SourceFile>& files() const override { return program_.files; }
    std::vector<Word> words() const override {
        std::vector<Word> all;
        for (CodeAddress address = 0; address < program_.words.size(); ++address) {
            const auto line = source_line(program_, address);
            const std::uint32_t word = program_.words[address];
            all.push_back({address, line, decode(word).is_conditional(), !line && word == 0});
        }
        return all;
    }
    std::vector<Statement> statements() const override {
        std::vector<Statement> all;
        for (const Word& word : words()) {
            if (word.line) {
                all.push_back({word.address, *word.line});
            }
        }
        return all;
    }
    std::vector<CodeAddress> routine_entries() const override {
        std::vector<CodeAddress> entries;
        for (const auto word : program_.words) {
            if (const Instruction call = decode(word); call.kind == Instruction::Kind::Call) {
                entries.push_back(call.address);
            }
        }
        return entries;
    }

    std::string address_text(CodeAddress address) const override { return fmt::format("0x{:03X}", address); }
    std::string location(CodeAddress address) const override { return source_.location(address); }
    std::string text(CodeAddress address) const override { return source_.text(address); }
    std::string routine(CodeAddress entry) const override { return source_.routine(entry); }
    std::string label(CodeAddress address) const override { return source_.label_before(address); }
    std::string label_title() const override { return "Cycles from each label to the next"; }
    std::string stack_text(std::uint32_t use) const override {
        return fmt::format("{} of {} entries", use, kStackEntries);
    }
    std::string advice_on_lines() const override { return "an image has none; give the .psm"; }

private:
    const Core& core_;
    const Program& program_;
    SourceMap source_;
};

}  // namespace

std::unique_ptr<CodeView> code_view(const Core& picoblaze) {
    return std::make_unique<PicoBlazeView>(picoblaze);
}

}  // namespace obu
