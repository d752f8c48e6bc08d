#include "sw/debugger/profile_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <set>

#include "models/lib/files/csv_text.h"

namespace obu {
namespace {

constexpr std::size_t kHottestLines = 20;

/// Each line's text, with the cycles by which it is ranked.
using Ranking = std::list<std::pair<Cycles, std::string>>;

std::string ranked(Ranking rows, std::size_t most = SIZE_MAX) {
    rows.sort([](const auto& a, const auto& b) { return a.first > b.first; });
    rows.resize(std::min(rows.size(), most));
    std::string text;
    for (const auto& row : rows) {
        text += row.second;
    }
    return text;
}

std::string with_share(Cycles cycles, const FirmwareProfile& profile) {
    return fmt::format("{:>12} {:>5.1f}%", cycles, 100.0 * cycles / std::max<Cycles>(profile.cycles(), 1));
}

std::string latency_text(const FirmwareProfile::Latency& latency, const CodeView& code, double clock_mhz) {
    if (latency.count == 0) {
        return "no interrupt was taken";
    }
    const auto cycles = [&](SimTime time) { return to_seconds(time) * clock_mhz * 1e6; };
    return fmt::format(
        "worst {:.1f} cycles ({:.3f} us), for the request at {:.6f} ms during {}\n"
        "                   mean {:.1f} cycles, over {} requests",
        cycles(latency.worst), to_seconds(latency.worst) * 1e6, to_milliseconds(latency.worst_rise),
        code.location(latency.worst_address), cycles(latency.sum) / latency.count, latency.count);
}

std::string entries_text(const FirmwareProfile& profile) {
    std::string text = std::to_string(profile.interrupt_entries());
    if (profile.storm_entries() > 0) {
        text +=
            fmt::format(", of them {} in an interrupt storm: the handler took no event and changed nothing",
                        profile.storm_entries());
    }
    return text;
}

std::string routine_table(const FirmwareProfile& profile, const CodeView& code) {
    Ranking rows;
    for (const auto& [entry, routine] : profile.routines()) {
        rows.emplace_back(routine.total,
                          fmt::format("{} {} {:>10}  {} ({})\n", with_share(routine.total, profile),
                                      with_share(routine.self, profile), routine.calls, code.routine(entry),
                                      code.location(entry)));
    }
    return fmt::format("\nCycles by routine\n{:>12} {:>19} {:>17}  routine\n", "total", "self", "calls") +
           ranked(rows);
}

std::string label_and_line_tables(const FirmwareProfile& profile, const CodeView& code) {
    std::map<std::string, Cycles> by_label;
    // A line of C makes many instructions, which need not follow each other.
    Ranking lines;
    std::map<std::string, Ranking::iterator> by_line;
    for (const CodeAddress address : profile.addresses()) {
        const Cycles cycles = profile.word(address).cycles;
        by_label[code.label(address)] += cycles;
        const auto [line, is_new] = by_line.try_emplace(code.location(address));
        if (is_new) {
            line->second =
                lines.emplace(lines.end(), 0, fmt::format("  {:<24} {}\n", line->first, code.text(address)));
        }
        line->second->first += cycles;
    }
    for (auto& [cycles, text] : lines) {
        text.insert(0, with_share(cycles, profile));
    }
    Ranking labels;
    for (const auto& [label, cycles] : by_label) {
        labels.emplace_back(
            cycles, fmt::format("{}  {}\n", with_share(cycles, profile), label.empty() ? "(none)" : label));
    }
    return "\n" + code.label_title() + "\n" + ranked(labels) + "\nHottest lines\n" +
           ranked(lines, kHottestLines);
}

std::uint64_t times_reached(const FirmwareProfile::Word& word) {
    return word.times_taken() + word.times_untaken();
}

/// Whatever the program calls by address, and what the run entered in another way.
std::set<CodeAddress> routine_entries(const FirmwareProfile& profile, const CodeView& code) {
    const auto known = code.routine_entries();
    std::set<CodeAddress> entries(known.begin(), known.end());
    for (const auto& routine : profile.routines()) {
        entries.insert(routine.first);
    }
    return entries;
}

/// The records of one kind, closed by how many there are and how many were hit.
class Tally {
public:
    void add(const std::string& record, std::uint64_t count) {
        text_ += record;
        ++found_;
        hit_ += count > 0 ? 1 : 0;
    }
    std::string text(std::string_view tag) const {
        return fmt::format("{0}{1}F:{2}\n{1}H:{3}\n", text_, tag, found_, hit_);
    }

private:
    std::string text_;
    unsigned found_ = 0;
    unsigned hit_ = 0;
};

struct FileCoverage {
    std::map<std::uint32_t, std::uint64_t> line_counts;
    /// The conditional instructions so far of each line.
    std::map<std::uint32_t, unsigned> blocks;
    Tally routines;
    Tally branches;

    std::string records() const {
        Tally lines;
        for (const auto& [line, count] : line_counts) {
            lines.add(fmt::format("DA:{},{}\n", line, count), count);
        }
        return routines.text("FN") + branches.text("BR") + lines.text("L");
    }
};

void cover_statements(const FirmwareProfile& profile, const CodeView& code,
                      std::vector<FileCoverage>& files) {
    auto entries = routine_entries(profile, code);
    for (const auto& [address, at] : code.statements()) {
        FileCoverage& file = files[at.file];
        const std::uint64_t reached = times_reached(profile.word(address));
        file.line_counts[at.line] = std::max(file.line_counts[at.line], reached);
        if (entries.erase(address) != 0) {
            const auto routine = profile.routines().find(address);
            const auto calls = routine != profile.routines().end() ? routine->second.calls
                                                                   : std::min<std::uint64_t>(reached, 1);
            file.routines.add(
                fmt::format("FN:{0},{1}\nFNDA:{2},{1}\n", at.line, code.routine(address), calls), calls);
        }
    }
}

void cover_branches(const FirmwareProfile& profile, const CodeView& code, std::vector<FileCoverage>& files) {
    for (const CodeView::Word& word : code.words()) {
        if (!word.line || !word.is_conditional) {
            continue;
        }
        FileCoverage& file = files[word.line->file];
        const std::uint32_t line = word.line->line;
        const FirmwareProfile::Word counts = profile.word(word.address);
        const std::uint64_t reached = times_reached(counts);
        // lcov wants a count for each line that has a branch, and the middle of a statement may have none.
        file.line_counts.try_emplace(line, reached);
        const unsigned block = file.blocks[line]++;
        unsigned branch = 0;
        for (const std::uint64_t count : {counts.times_taken(), counts.times_untaken()}) {
            file.branches.add(fmt::format("BRDA:{},{},{},{}\n", line, block, branch++,
                                          reached > 0 ? std::to_string(count) : "-"),
                              count);
        }
    }
}

}  // namespace

std::string profile_text(const FirmwareProfile& profile, const CodeView& code, double clock_mhz,
                         SimTime duration) {
    const double run_cycles = std::max(to_seconds(duration) * clock_mhz * 1e6, 1.0);
    return fmt::format(
               "Firmware           {} at {:g} MHz\n"
               "At work            {} cycles, {:.4f}% of {:g} s\n"
               "Deepest stack      {}\n"
               "Interrupts taken   {}\n"
               "Interrupt latency  {}\n",
               code.name(), clock_mhz, profile.cycles(), 100.0 * profile.cycles() / run_cycles,
               to_seconds(duration), code.stack_text(profile.deepest_stack()), entries_text(profile),
               latency_text(profile.latency(), code, clock_mhz)) +
           routine_table(profile, code) + label_and_line_tables(profile, code);
}

std::string profile_csv(const FirmwareProfile& profile, const CodeView& code) {
    std::string text = "address,file,line,label,executions,cycles,source\n";
    for (const auto& [address, at, is_conditional, is_blank] : code.words()) {
        if (const auto counts = profile.word(address); !is_blank || counts.executions > 0) {
            text += fmt::format("{},{},{},{},{},{},{}\n", code.address_text(address),
                                csv_text(at ? code.files()[at->file].name : code.name()),
                                at ? std::to_string(at->line) : "", csv_text(code.label(address)),
                                counts.executions, counts.cycles, csv_text(code.text(address)));
        }
    }
    return text;
}

std::string lcov_tracefile(const FirmwareProfile& profile, const CodeView& code,
                           const std::vector<std::string>& paths) {
    std::vector<FileCoverage> files(paths.size());
    cover_statements(profile, code, files);
    cover_branches(profile, code, files);
    std::string text;
    for (std::size_t file = 0; file < paths.size(); ++file) {
        if (!files[file].line_counts.empty() && !paths[file].empty()) {
            text += fmt::format("TN:\nSF:{}\n{}end_of_record\n", paths[file], files[file].records());
        }
    }
    return text;
}

}  // namespace obu
