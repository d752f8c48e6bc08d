#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "models/processors/rv32/rv32.h"
#include "obusim/errors.h"
#include "sw/debugger/code_view.h"

namespace obu {
namespace {

/// Code that never returns from its calls, as with longjmp, is followed no deeper.
constexpr std::size_t kMaxCallDepth = 1000;

SourceFile compiled_source(const rv32::Image& image, std::uint32_t index) {
    SourceFile file{image.file_name(index), image.files[index], {}};
    std::error_code ignored;
    try {
        std::istringstream text(std::filesystem::is_regular_file(file.path, ignored) ? read_file(file.path)
                                                                                     : "");
        for (std::string line; std::getline(text, line);) {
            file.lines.push_back(line);
        }
    } catch (const InputError&) {
        file.lines.clear();
    }
    return file;
}

/// By the calling convention, ra and t0 hold return addresses.
bool is_link(unsigned number) {
    return number == rv32::kReturnAddress || number == 5;
}

/// The core has no stack of calls, so this one follows them.
class Rv32View final : public CodeView {
public:
    explicit Rv32View(const Rv32Processor& processor)
        : processor_(processor), core_(processor.core()), image_(processor.image()) {
        for (std::uint32_t index = 0; index < image_.files.size(); ++index) {
            files_.push_back(compiled_source(image_, index));
        }
    }

    Step next_step() override {
        const auto instruction = core_.memory().instruction_at(core_.pc()).value_or(rv32::Instruction{});
        const auto preview = processor_.preview();
        const bool is_taken = instruction.is_branch() && preview.cycles > 1;
        const Step step = step_at(core_.pc(), preview.cycles, is_taken);
        if (instruction.is_jump() || is_taken || instruction.op == rv32::Op::Ecall ||
            instruction.op == rv32::Op::Mret) {
            follow(instruction, preview.next_pc);
        }
        return step;
    }
    Step entry_step() override {
        const Step step = step_at(core_.csr(rv32::Mepc).value_or(0), processor_.slots_of_last_run(), false);
        handler_ = behind_jump(core_.pc());
        push(handler_, Reached::ByTrap);
        return step;
    }
    CodeAddress start() const override { return image_.entry; }
    CodeAddress handler() const override { return handler_; }

    std::string name() const override { return image_.name; }
    const std::vector<SourceFile>& files() const override { return files_; }
    std::vector<Word> words() const override {
        std::vector<Word> all;
        CodeAddress address = 0;
        for (const auto& [entry, function] : image_.functions) {
            address = std::max(address, entry);
            while (const auto instruction =
                       address < function.code.end ? core_.memory().instruction_at(address) : std::nullopt) {
                const rv32::LineRow* row = image_.line_at(address);
                all.push_back(
                    {address, row != nullptr ? std::optional(SourceLine{row->file, row->line}) : std::nullopt,
                     instruction->is_branch(), instruction->op == rv32::Op::Illegal});
                address += instruction->bytes;
            }
        }
        return all;
    }
    std::vector<Statement> statements() const override {
        std::vector<Statement> all;
        for (const rv32::LineRow& row : image_.lines) {
            if (row.is_statement) {
                all.push_back({row.address, {row.file, row.line}});
            }
        }
        return all;
    }
    std::vector<CodeAddress> routine_entries() const override {
        std::vector<CodeAddress> entries;
        for (const auto& [entry, function] : image_.functions) {
            if (!function.is_label) {
                entries.push_back(entry);
            }
        }
        return entries;
    }

    std::string address_text(CodeAddress address) const override { return fmt::format("0x{:08X}", address); }
    std::string location(CodeAddress address) const override { return image_.location(address); }
    std::string text(CodeAddress address) const override {
        const rv32::LineRow* row = image_.line_at(address);
        return row != nullptr && row->line <= files_[row->file].lines.size()
                   ? std::string(trim(files_[row->file].lines[row->line - 1]))
                   : processor_.disassemble(address);
    }
    std::string routine(CodeAddress entry) const override {
        const auto* function = image_.function_at(entry);
        return function == nullptr ? address_text(entry)
               : function->code.begin == entry
                   ? function->name
                   : fmt::format("{}+{}", function->name, entry - function->code.begin);
    }
    std::string label(CodeAddress address) const override { return image_.source_function(address); }
    std::string label_title() const override { return "Cycles in each function's own lines, inlined or not"; }
    std::string stack_text(std::uint32_t use) const override {
        const auto& params = core_.params();
        return params.stack_top == params.stack_limit
                   ? "unknown without the symbols __stack_limit and __stack_top"
                   : fmt::format("{} of {} bytes", use, params.stack_top - params.stack_limit);
    }
    std::string advice_on_lines() const override { return "this program has none; build it with -g"; }

private:
    /// A function that was jumped to returns for its caller too.
    enum class Reached { ByCall, ByJump, ByTrap };
    struct Frame {
        CodeAddress entry;
        Reached how;
    };

    Step step_at(CodeAddress address, std::uint64_t cycles, bool is_taken) const {
        const auto& params = core_.params();
        const std::uint32_t sp = core_.x(rv32::kStackPointer);
        // While start-up code builds the pointer, it may point anywhere.
        const bool is_in_use = sp >= params.stack_limit && sp <= params.stack_top && frames_.size() > 1;
        return {address, is_in_use ? params.stack_top - sp : 0,
                static_cast<std::uint16_t>(frames_.size() - 1), static_cast<std::uint8_t>(cycles), is_taken};
    }

    /// A vector table only jumps.
    CodeAddress behind_jump(CodeAddress address) const {
        const auto first = core_.memory().instruction_at(address);
        return first && first->op == rv32::Op::Jal && first->rd == rv32::kNoRegister
                   ? address + first->immediate
                   : address;
    }

    void push(CodeAddress entry, Reached how) {
        if (frames_.size() < kMaxCallDepth) {
            frames_.push_back({entry, how});
        }
    }

    /// The innermost that was not jumped to.
    std::size_t caller_index() const {
        std::size_t index = frames_.size() - 1;
        while (frames_[index].how == Reached::ByJump) {
            --index;
        }
        return index;
    }

    void follow(const rv32::Instruction& instruction, CodeAddress target) {
        if (instruction.op == rv32::Op::Ecall) {
            push(target, Reached::ByTrap);
        } else if (instruction.op == rv32::Op::Mret) {
            const auto trap = std::find_if(frames_.rbegin(), frames_.rend(),
                                           [](const Frame& frame) { return frame.how == Reached::ByTrap; });
            frames_.resize(std::max<std::ptrdiff_t>(frames_.rend() - trap - 1, 1));
        } else if (is_link(instruction.rd)) {
            push(target, Reached::ByCall);
        } else if (instruction.op == rv32::Op::Jalr && is_link(instruction.rs1)) {
            const std::size_t index = caller_index();
            frames_.resize(frames_[index].how == Reached::ByCall ? index : index + 1);
        } else if (const auto function = image_.functions.find(target);
                   function != image_.functions.end() && !function->second.is_label) {
            const auto same =
                std::find_if(frames_.begin() + static_cast<std::ptrdiff_t>(caller_index()), frames_.end(),
                             [target](const Frame& frame) { return frame.entry == target; });
            if (same == frames_.end()) {
                push(target, Reached::ByJump);
            } else {
                frames_.erase(same + 1, frames_.end());
            }
        }
    }

    const Rv32Processor& processor_;
    const rv32::Core& core_;
    const rv32::Image& image_;
    std::vector<SourceFile> files_;
    /// No return leaves the first, as if a trap had led to it.
    std::vector<Frame> frames_{{image_.entry, Reached::ByTrap}};
    CodeAddress handler_ = 0;
};

}  // namespace

std::unique_ptr<CodeView> code_view(const Rv32Processor& processor) {
    return std::make_unique<Rv32View>(processor);
}

}  // namespace obu
