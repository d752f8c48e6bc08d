#include "models/engines/rtl/description/sources.h"

#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "obusim/hash.h"

namespace obu::rtl {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFiles = 10'000;

bool is_file(const fs::path& path) {
    std::error_code error;
    return fs::is_regular_file(path, error);
}

std::vector<fs::path> matches(const fs::path& folder, const std::string& pattern) {
    if (is_file(folder / pattern)) {
        return {settled(folder / pattern)};
    }
    std::string escaped;
    for (const char c : folder.string()) {
        escaped += c == '/' ? std::string(1, c) : std::string{'\\', c};
    }
    glob_t found{};
    glob((fs::path(escaped) / pattern).c_str(), GLOB_NOSORT, nullptr, &found);
    std::vector<fs::path> files;
    for (std::size_t index = 0; index < found.gl_pathc; ++index) {
        if (is_file(found.gl_pathv[index])) {
            files.push_back(settled(found.gl_pathv[index]));
        }
    }
    globfree(&found);
    std::sort(files.begin(), files.end());
    return files;
}

std::vector<fs::path> files_of(const fs::path& folder, const std::vector<Written>& patterns) {
    std::vector<fs::path> files;
    std::set<fs::path> seen;
    for (const Written& pattern : patterns) {
        const auto found = matches(folder, pattern.text);
        if (found.empty()) {
            throw MissingSource(fmt::format("{}: no file matches {}; paths start at {}", pattern.where,
                                            shown(pattern.text), folder.string()));
        }
        std::copy_if(found.begin(), found.end(), std::back_inserter(files),
                     [&seen](const fs::path& file) { return seen.insert(file).second; });
    }
    return files;
}

struct Mentions {
    std::set<std::string> strings;
    std::set<std::string> words;
};

/// Outside comments, but in every branch of an `ifdef.
Mentions mentions_in(std::string_view text) {
    const auto is_letter = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
    };
    Mentions found;
    for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
        end = at;
        if (text.substr(at, 2) == "//") {
            end = std::min(text.find('\n', at), text.size());
        } else if (text.substr(at, 2) == "/*") {
            end = std::min(text.find("*/", at + 2), text.size()) + 1;
        } else if (text[at] == '"') {
            for (++end; end < text.size() && text[end] != '"' && text[end] != '\n'; ++end) {
                end += text[end] == '\\' ? 1 : 0;
            }
            found.strings.emplace(text.substr(at + 1, end - at - 1));
        } else if (is_letter(text[at])) {
            end = std::find_if_not(text.begin() + at, text.end(), is_letter) - text.begin() - 1;
            found.words.emplace(text.substr(at, end - at + 1));
        }
    }
    return found;
}

class Collector {
public:
    explicit Collector(Sources& sources) : sources_(sources) {
        for (const fs::path& folder : sources.folders) {
            for (const char* pattern : {"*.v", "*.sv"}) {
                for (const fs::path& file : matches(folder, pattern)) {
                    modules_.emplace(file.stem(), file);
                }
            }
        }
    }

    void add(const fs::path& file) {
        if (sources_.all.insert(file).second) {
            unread_.push_back(file);
        }
    }

    void follow(std::string_view text, const fs::path& own_folder) {
        const Mentions found = mentions_in(text);
        std::vector<fs::path> folders = sources_.folders;
        folders.push_back(own_folder);
        for (const std::string& name : found.strings) {
            // What a simulation writes is no source.
            const fs::path ending = fs::path(name).extension();
            for (const fs::path& folder : folders) {
                if (ending != ".vcd" && ending != ".fst" && ending != ".log" && is_file(folder / name)) {
                    add(settled(folder / name));
                }
            }
        }
        for (const std::string& word : found.words) {
            if (const auto module = modules_.find(word);
                module != modules_.end() && sources_.all.count(module->second) == 0) {
                sources_.libraries.push_back(module->second);
                add(module->second);
            }
        }
    }

    /// The name and digest of each, in an order that does not depend on where the files lie.
    std::string read_all() {
        std::string digests;
        while (!unread_.empty()) {
            const fs::path file = unread_.back();
            unread_.pop_back();
            if (sources_.all.size() > kMaxFiles) {
                throw InputError(fmt::format("{}: the core has more than the limit of {} files",
                                             file.string(), kMaxFiles));
            }
            const std::string content = read_file(file);
            digests += fmt::format("{} {}\n", digest_of(content), file.filename().string());
            follow(content, file.parent_path());
        }
        return digests;
    }

private:
    Sources& sources_;
    std::map<std::string, fs::path> modules_;
    std::vector<fs::path> unread_;
};

}  // namespace

fs::path settled(const fs::path& file) {
    std::error_code error;
    return fs::weakly_canonical(file.parent_path(), error) / file.filename();
}

std::string digest_of(std::string_view text) {
    return to_hex(kSha256({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()})).substr(0, 32);
}

fs::path Sources::data_file(const std::string& name) const {
    std::vector<fs::path> places = folders;
    for (const fs::path& file : all) {
        places.push_back(file.parent_path());
    }
    for (const fs::path& folder : places) {
        if (fs::path file = settled(folder / name); all.count(file) > 0) {
            return file;
        }
    }
    return {};
}

Sources find_sources(const Design& design) {
    const fs::path home = fs::canonical(design.folder);
    Sources sources{files_of(home, design.sources)};
    for (const Written& pattern : design.excluded) {
        for (const fs::path& file : matches(home, pattern.text)) {
            sources.listed.erase(std::remove(sources.listed.begin(), sources.listed.end(), file),
                                 sources.listed.end());
        }
    }
    for (const fs::path& file : sources.listed) {
        if (const std::string ending = to_lower(file.extension().string());
            ending == ".vhd" || ending == ".vhdl") {
            throw InputError(file.string() +
                             ": Verilator reads no VHDL; convert it first, as with: "
                             "ghdl --synth --out=verilog");
        }
    }
    for (const Written& include : design.includes) {
        if (std::error_code error; !fs::is_directory(home / include.text, error)) {
            throw MissingSource(fmt::format("{}: there is no folder {}; paths start at {}", include.where,
                                            shown(include.text), home.string()));
        }
        sources.folders.push_back(fs::canonical(home / include.text));
    }
    sources.folders.push_back(home);

    std::string record = fmt::format("{}\n{}\n{}\n{}\n", design.top, fmt::join(design.defines, "\n"),
                                     fmt::join(design.waived_errors, " "), design.is_plain_verilog);
    for (const auto& [name, value] : design.parameters) {
        record += fmt::format("{}={}\n", name, value);
    }
    Collector collector(sources);
    for (const auto& files : {sources.listed, files_of(home, design.other_files)}) {
        std::for_each(files.begin(), files.end(), [&](const fs::path& file) { collector.add(file); });
    }
    collector.follow(record, home);
    for (const Written& include : design.includes) {
        record += include.text + "\n";
    }
    sources.digest = digest_of(fmt::format("{}{}\n{}", record, sources.listed.size(), collector.read_all()));
    return sources;
}

}  // namespace obu::rtl
