#include "sw/debugger/profile_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <set>

#include "models/lib/files/csv_text.h"
#include "models/processors/picoblaze/location.h"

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

std::string latency_text(const FirmwareProfile::Latency& latency, const SourceMap& source, double clock_mhz) {
    if (latency.count == 0) {
        return "no interrupt was taken";
    }
    const auto cycles = [&](SimTime time) { return to_seconds(time) * clock_mhz * 1e6; };
    return fmt::format(
        "worst {:.1f} cycles ({:.3f} us), for the request at {:.6f} ms during {}\n"
        "                   mean {:.1f} cycles, over {} requests",
        cycles(latency.worst), to_seconds(latency.worst) * 1e6, to_milliseconds(latency.worst_rise),
        source.location(latency.worst_address), cycles(latency.sum) / latency.count, latency.count);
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

std::string routine_table(const FirmwareProfile& profile, const SourceMap& source) {
    Ranking rows;
    for (const auto& [entry, routine] : profile.routines()) {
        rows.emplace_back(routine.total,
                          fmt::format("{} {} {:>10}  {} ({})\n", with_share(routine.total, profile),
                                      with_share(routine.self, profile), routine.calls, source.routine(entry),
                                      source.location(entry)));
    }
    return fmt::format("\nCycles by routine\n{:>12} {:>19} {:>17}  routine\n", "total", "self", "calls") +
           ranked(rows);
}

std::string label_and_line_tables(const FirmwareProfile& profile, const SourceMap& source) {
    std::map<std::string, Cycles> by_label;
    Ranking lines;
    for (unsigned address = 0; address < kAddressSpaceWords; ++address) {
        if (const Cycles cycles = profile.words()[address].executions * kClocksPerSlot; cycles > 0) {
            by_label[source.label_before(address)] += cycles;
            lines.emplace_back(cycles, fmt::format("{}  {:<24} {}\n", with_share(cycles, profile),
                                                   source.location(address), source.text(address)));
        }
    }
    Ranking labels;
    for (const auto& [label, cycles] : by_label) {
        labels.emplace_back(
            cycles, fmt::format("{}  {}\n", with_share(cycles, profile), label.empty() ? "(none)" : label));
    }
    return "\nCycles from each label to the next\n" + ranked(labels) + "\nHottest lines\n" +
           ranked(lines, kHottestLines);
}

std::uint64_t times_reached(const FirmwareProfile::Word& word) {
    return word.times_taken() + word.times_untaken();
}

/// Whatever the program calls by address, and what the run entered in another way.
std::set<std::uint16_t> routine_entries(const FirmwareProfile& profile, const Program& program) {
    std::set<std::uint16_t> entries;
    for (const auto word : program.words) {
        if (const Instruction call = decode(word); call.kind == Instruction::Kind::Call) {
            entries.insert(call.address);
        }
    }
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

std::string lcov_records(const FirmwareProfile& profile, const SourceMap& source, std::uint32_t file) {
    const Program& program = source.program();
    const auto entries = routine_entries(profile, program);
    std::map<std::uint32_t, std::uint64_t> line_counts;
    Tally routines;
    Tally branches;
    for (unsigned address = 0; address < program.words.size(); ++address) {
        const auto at = source_line(program, address);
        if (!at || at->file != file) {
            continue;
        }
        const FirmwareProfile::Word& word = profile.words()[address];
        const std::uint64_t reached = times_reached(word);
        line_counts[at->line] = std::max(line_counts[at->line], reached);
        if (entries.count(address) != 0) {
            const auto routine = profile.routines().find(address);
            const auto calls = routine != profile.routines().end() ? routine->second.calls
                                                                   : std::min<std::uint64_t>(reached, 1);
            routines.add(fmt::format("FN:{0},{1}\nFNDA:{2},{1}\n", at->line, source.routine(address), calls),
                         calls);
        }
        if (decode(program.words[address]).is_conditional()) {
            unsigned branch = 0;
            for (const std::uint64_t count : {word.times_taken(), word.times_untaken()}) {
                branches.add(fmt::format("BRDA:{},0,{},{}\n", at->line, branch++,
                                         reached > 0 ? std::to_string(count) : "-"),
                             count);
            }
        }
    }
    Tally lines;
    for (const auto& [line, count] : line_counts) {
        lines.add(fmt::format("DA:{},{}\n", line, count), count);
    }
    return line_counts.empty() ? "" : routines.text("FN") + branches.text("BR") + lines.text("L");
}

}  // namespace

std::string profile_text(const FirmwareProfile& profile, const SourceMap& source, double clock_mhz,
                         SimTime duration) {
    const double run_cycles = std::max(to_seconds(duration) * clock_mhz * 1e6, 1.0);
    return fmt::format(
               "Firmware           {} at {:g} MHz\n"
               "At work            {} cycles, {:.4f}% of {:g} s\n"
               "Deepest stack      {} of {} entries\n"
               "Interrupts taken   {}\n"
               "Interrupt latency  {}\n",
               source.program().name, clock_mhz, profile.cycles(), 100.0 * profile.cycles() / run_cycles,
               to_seconds(duration), profile.deepest_stack(), kStackEntries, entries_text(profile),
               latency_text(profile.latency(), source, clock_mhz)) +
           routine_table(profile, source) + label_and_line_tables(profile, source);
}

std::string profile_csv(const FirmwareProfile& profile, const SourceMap& source) {
    const Program& program = source.program();
    std::string text = "address,file,line,label,executions,cycles,source\n";
    for (unsigned address = 0; address < program.words.size(); ++address) {
        const auto at = source_line(program, address);
        const auto executions = profile.words()[address].executions;
        if (at || program.words[address] != 0 || executions > 0) {
            text += fmt::format("0x{:03X},{},{},{},{},{},{}\n", address,
                                csv_text(at ? program.files[at->file].name : program.name),
                                at ? std::to_string(at->line) : "", csv_text(source.label_before(address)),
                                executions, executions * kClocksPerSlot, csv_text(source.text(address)));
        }
    }
    return text;
}

std::string lcov_tracefile(const FirmwareProfile& profile, const SourceMap& source,
                           const std::vector<std::string>& paths) {
    std::string text;
    for (std::uint32_t file = 0; file < paths.size(); ++file) {
        if (const auto records = lcov_records(profile, source, file); !records.empty()) {
            text += fmt::format("TN:\nSF:{}\n{}end_of_record\n", paths[file], records);
        }
    }
    return text;
}

}  // namespace obu
