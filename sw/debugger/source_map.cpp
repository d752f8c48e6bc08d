#include "sw/debugger/source_map.h"

#include <fmt/core.h>

#include <filesystem>

#include "models/lib/base/text.h"
#include "models/processors/picoblaze/core.h"
#include "models/processors/picoblaze/disassembler.h"
#include "models/processors/picoblaze/location.h"
#include "obusim/errors.h"
#include "sw/debugger/numbers.h"

namespace obu {

namespace fs = std::filesystem;

std::string with_suggestion(std::string text, std::string_view typed, const std::vector<std::string>& names) {
    if (const auto nearest = nearest_name(typed, names)) {
        text += fmt::format("; did you mean \"{}\"?", *nearest);
    }
    return text;
}

SourceMap::SourceMap(const Program& program) : program_(program) {
    for (const auto& [name, address] : program.labels) {
        labels_.emplace(address, name);
    }
}

std::uint32_t SourceMap::word(std::uint16_t address) const {
    return address < program_.words.size() ? program_.words[address] : 0;
}

std::string SourceMap::location(std::uint16_t address) const {
    return location_of(program_, address);
}

std::string SourceMap::text(std::uint16_t address) const {
    const auto line = source_line(program_, address);
    return line ? std::string(trim(program_.files[line->file].lines.at(line->line - 1)))
                : disassemble(word(address));
}

std::string SourceMap::label_before(std::uint16_t address) const {
    const auto after = labels_.upper_bound(address);
    return after == labels_.begin() ? "" : std::prev(after)->second;
}

std::string SourceMap::symbol(std::uint16_t address) const {
    const auto label = label_before(address);
    if (label.empty()) {
        return fmt::format("{:03X}", address);
    }
    const unsigned offset = address - program_.labels.at(label);
    return offset == 0 ? label : fmt::format("{}+{:X}", label, offset);
}

std::string SourceMap::routine(std::uint16_t entry) const {
    const Instruction first = decode(word(entry));
    const bool only_jumps = first.kind == Instruction::Kind::Jump && !first.is_conditional();
    return symbol(only_jumps && labels_.count(entry) == 0 ? first.address : entry);
}

std::uint32_t SourceMap::find_file(std::string_view name) const {
    std::error_code ignored;
    std::optional<std::uint32_t> by_last_part;
    std::string known;
    for (std::uint32_t index = 0; index < program_.files.size(); ++index) {
        const SourceFile& file = program_.files[index];
        if (file.name == name || fs::equivalent(file.path, name, ignored)) {
            return index;
        }
        // A file of the same name in another folder is another file, unless this one is built in.
        const bool may_match = file.path.empty() || !fs::path(name).has_parent_path();
        if (!by_last_part && may_match && fs::path(file.name).filename() == fs::path(name).filename()) {
            by_last_part = index;
        }
        known += (known.empty() ? "" : ", ") + file.name;
    }
    if (!by_last_part) {
        throw InputError(fmt::format("{} is no part of the firmware ({})", shown(name),
                                     known.empty() ? "an image without source" : known));
    }
    return *by_last_part;
}

std::uint16_t SourceMap::find_line(std::uint32_t file, std::uint64_t line) const {
    if (file >= program_.files.size()) {
        throw InputError("an image has no lines; name an address, such as *02A");
    }
    std::optional<std::uint16_t> best;
    for (std::size_t address = 0; address < program_.lines.size(); ++address) {
        const SourceLine& at = program_.lines[address];
        if (at.file == file && at.line != 0 && at.line >= line &&
            (!best || at.line < program_.lines[*best].line)) {
            best = address;
        }
    }
    if (!best) {
        throw InputError(
            fmt::format("{} has no instruction at or after line {}", program_.files[file].name, line));
    }
    return *best;
}

std::uint16_t SourceMap::find(std::string_view place, std::uint32_t default_file) const {
    if (const auto label = program_.labels.find(std::string(place)); label != program_.labels.end()) {
        return label->second % kAddressSpaceWords;
    }
    if (const auto line = parse_whole(place)) {
        return find_line(default_file, *line);
    }
    if (const auto colon = place.rfind(':'); colon != std::string_view::npos) {
        if (const auto line = parse_whole(place.substr(colon + 1))) {
            return find_line(find_file(place.substr(0, colon)), *line);
        }
    }
    if (place.substr(0, 1) == "*") {
        const auto address = parse_whole(place.substr(1), 16);
        if (!address || *address >= program_.words.size()) {
            throw InputError(fmt::format("{} is no hex address within the program", shown(place.substr(1))));
        }
        return *address;
    }
    std::vector<std::string> names;
    names.reserve(program_.labels.size());
    for (const auto& label : program_.labels) {
        names.push_back(label.first);
    }
    throw InputError(with_suggestion(fmt::format("{} is no label, LINE, FILE:LINE or *ADDRESS", shown(place)),
                                     place, names));
}

}  // namespace obu
