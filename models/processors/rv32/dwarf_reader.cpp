#include "models/processors/rv32/dwarf_reader.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <filesystem>
#include <memory>

namespace obu::rv32 {
namespace {

constexpr unsigned kMaxScopeDepth = 200;

/// Reads one compilation unit.
class UnitReader {
public:
    UnitReader(Dwarf_Die& unit, Image& image) : unit_(unit), image_(image) {
        Dwarf_Attribute attribute;
        const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
        // A reproducible build leaves a relative folder, for which the program's own is the best guess.
        folder_ = std::filesystem::absolute(image.name).parent_path() / (folder != nullptr ? folder : "");
    }

    void read_lines() {
        Dwarf_Lines* lines = nullptr;
        std::size_t count = 0;
        if (dwarf_getsrclines(&unit_, &lines, &count) != 0) {
            return;
        }
        for (std::size_t index = 0; index < count; ++index) {
            Dwarf_Line* row = dwarf_onesrcline(lines, index);
            Dwarf_Addr address = 0;
            int line = 0;
            bool is_statement = false;
            bool is_end = false;
            dwarf_lineaddr(row, &address);
            dwarf_lineno(row, &line);
            dwarf_linebeginstatement(row, &is_statement);
            dwarf_lineendsequence(row, &is_end);
            const char* file = dwarf_linesrc(row, nullptr, nullptr);
            const auto at = static_cast<std::uint32_t>(address);
            // Functions that the linker has dropped keep their rows, at addresses outside the code.
            if (is_end || file == nullptr || line <= 0) {
                image_.lines.push_back({at, 0, 0, false});
            } else if (image_.is_code(at) && dwarf_haspc(&unit_, address) != 0) {
                image_.lines.push_back(
                    {at, file_index(file), static_cast<std::uint32_t>(line), is_statement});
            }
        }
    }

    // NOLINTNEXTLINE(misc-no-recursion)
    void read_scopes(Dwarf_Die& parent, unsigned depth) {
        Dwarf_Die child;
        if (depth == kMaxScopeDepth || dwarf_child(&parent, &child) != 0) {
            return;
        }
        do {
            if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) {
                read_inlined_call(child);
            }
            read_scopes(child, depth + 1);
        } while (dwarf_siblingof(&child, &child) == 0);
    }

private:
    void read_inlined_call(Dwarf_Die& call) {
        const auto number = [&call](unsigned name) {
            Dwarf_Attribute attribute;
            Dwarf_Word value = 0;
            dwarf_formudata(dwarf_attr(&call, name, &attribute), &value);
            return static_cast<std::uint32_t>(value);
        };
        Dwarf_Files* files = nullptr;
        dwarf_getsrcfiles(&unit_, &files, nullptr);
        const char* file = dwarf_filesrc(files, number(DW_AT_call_file), nullptr, nullptr);
        const char* function = dwarf_diename(&call);
        if (file == nullptr || function == nullptr) {
            return;
        }
        Dwarf_Addr base = 0;
        Dwarf_Addr begin = 0;
        Dwarf_Addr end = 0;
        for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&call, next, &base, &begin, &end)) > 0;) {
            const CodeRange code{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
            if (image_.is_code(code.begin)) {
                image_.inlined.push_back({code, function, file_index(file), number(DW_AT_call_line)});
            }
        }
    }

    std::uint32_t file_index(const char* name) {
        const auto [entry, is_new] = indices_.try_emplace(name);
        if (is_new) {
            auto& files = image_.files;
            const std::string path = (folder_ / name).lexically_normal();
            entry->second = std::find(files.begin(), files.end(), path) - files.begin();
            if (entry->second == files.size()) {
                files.push_back(path);
            }
        }
        return entry->second;
    }

    Dwarf_Die& unit_;
    Image& image_;
    std::filesystem::path folder_;
    std::map<const char*, std::uint32_t> indices_;
};

}  // namespace

void read_dwarf(Elf* elf, Image& image) {
    const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(dwarf_begin_elf(elf, DWARF_C_READ, nullptr),
                                                             dwarf_end);
    Dwarf_CU* unit = nullptr;
    Dwarf_Die die;
    while (dwarf && dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &die, nullptr) == 0) {
        if (die.addr != nullptr) {
            UnitReader reader(die, image);
            reader.read_lines();
            reader.read_scopes(die, 0);
        }
    }
    // Where one run of lines ends and the next begins, the end goes first.
    std::stable_sort(image.lines.begin(), image.lines.end(), [](const LineRow& a, const LineRow& b) {
        return std::pair(a.address, a.line != 0) < std::pair(b.address, b.line != 0);
    });
}

}  // namespace obu::rv32
