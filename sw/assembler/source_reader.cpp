#include "sw/assembler/source_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "models/lib/files/files.h"
#include "obusim/errors.h"

namespace obu::psm {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxIncludeDepth = 32;
constexpr std::size_t kMaxIncludes = 4096;

/// Sources written on Windows often spell a file's name in another letter case than it has.
fs::path entry_in_any_case(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) {
        return folder / name;
    }
    std::vector<fs::path> matches;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        if (same_letters(entry.path().filename().string(), name.string())) {
            matches.push_back(entry.path().filename());
        }
    }
    return folder / (matches.size() == 1 ? matches[0] : name);
}

std::optional<fs::path> find_on_disk(fs::path folder, const fs::path& name) {
    for (const auto& component : name) {
        folder = entry_in_any_case(folder, component);
    }
    std::error_code error;
    // A link that leads nowhere is an error to report, not a reason to take a built-in file.
    const bool is_broken_link = fs::is_symlink(folder, error) && !fs::exists(folder, error);
    return fs::is_regular_file(folder, error) || is_broken_link ? std::optional(folder) : std::nullopt;
}

class SourceReader {
public:
    SourceReader(const std::vector<EmbeddedFile>& built_in, std::vector<SourceFile>& files,
                 Diagnostics& diagnostics)
        : built_in_(built_in), files_(files), diagnostics_(diagnostics) {}

    Source read(std::string_view name, const fs::path& path, std::string_view text) {
        expand(add_file(name, path, text));
        return std::move(source_);
    }

private:
    static std::string identity(const fs::path& path) {
        // A pipe has no canonical path.
        std::error_code error;
        return path.empty() ? "" : fs::canonical(path, error).string();
    }

    std::uint32_t add_file(std::string_view name, const fs::path& path, std::string_view text) {
        files_.push_back({std::string(name), identity(path), split_lines(name, text)});
        return static_cast<std::uint32_t>(files_.size() - 1);
    }

    std::optional<std::uint32_t> known_file(std::string_view name, const std::string& path) const {
        for (std::uint32_t i = 0; i < files_.size(); ++i) {
            if (files_[i].path == path && (!path.empty() || files_[i].name == name)) {
                return i;
            }
        }
        return std::nullopt;
    }

    std::optional<fs::path> find_beside(std::uint32_t file, const std::string& name) const {
        return files_[file].path.empty() ? std::nullopt
                                         : find_on_disk(fs::path(files_[file].name).parent_path(), name);
    }

    bool is_open(std::uint32_t file) const {
        return std::count(open_files_.begin(), open_files_.end(), file) != 0;
    }

    std::uint32_t open_on_disk(const fs::path& path) {
        const auto id = identity(path);
        const auto known = id.empty() ? std::nullopt : known_file("", id);
        return known ? *known : add_file(path.string(), path, read_file(path));
    }

    /// The user's own version comes first, beside any file on the way here. One of those files themselves
    /// merely has the same name.
    std::uint32_t open_built_in(const EmbeddedFile& file) {
        for (auto outer = open_files_.rbegin(); outer != open_files_.rend(); ++outer) {
            if (const auto path = find_beside(*outer, std::string(file.name))) {
                if (const auto own = open_on_disk(*path); !is_open(own)) {
                    return own;
                }
            }
        }
        const auto known = known_file(file.name, "");
        return known ? *known : add_file(file.name, {}, file.text);
    }

    std::uint32_t open(std::uint32_t includer, const Token& operand) {
        std::string name(operand.inside().text);
        std::replace(name.begin(), name.end(), '\\', '/');
        if (const auto path = find_beside(includer, name)) {
            return open_on_disk(*path);
        }
        for (const auto& file : built_in_) {
            if (same_letters(file.name, name)) {
                return open_built_in(file);
            }
        }
        throw LineError(operand, fmt::format("cannot find {} beside this file or among the built-in files",
                                             operand.quoted()));
    }

    void include(const Line& line) {
        const bool was_complete = std::exchange(source_.complete, false);
        line.statement.expect_operands(1, 1, "\"file.psm\"");
        const auto& operand = line.statement.operands[0];
        if (!operand.enclosed_by('"', '"')) {
            throw LineError(operand, "the file's name goes in double quotes");
        }
        if (open_files_.size() > kMaxIncludeDepth) {
            throw LineError(operand,
                            fmt::format("INCLUDE nests deeper than the limit of {}", kMaxIncludeDepth));
        }
        const auto file = open(line.place.line.file, operand);
        if (is_open(file)) {
            throw LineError(operand, fmt::format("{} includes itself", operand.quoted()));
        }
        source_.complete = was_complete;
        expand(file);
    }

    void check_limits(const Place& place) const {
        if (lines_ > kMaxSourceLines || bytes_ > kMaxSourceBytes || includes_ > kMaxIncludes) {
            throw InputError(
                fmt::format("{}:1: the source passes the limit of {} lines, {} MB or {} includes",
                            diagnostics_.name(place), kMaxSourceLines, kMaxSourceBytes >> 20, kMaxIncludes));
        }
    }

    void expand(std::uint32_t file) {
        open_files_.push_back(file);
        // The whole file counts at once, since it is in memory while those that it includes are read.
        lines_ += files_[file].lines.size();
        for (const auto& text : files_[file].lines) {
            bytes_ += text.size();
        }
        for (std::uint32_t i = 0; i < files_[file].lines.size(); ++i) {
            const std::string_view text = files_[file].lines[i];
            Line line{{{file, i + 1}, ++order_}, parse_statement(text)};
            auto& statement = line.statement;
            const bool is_include = same_letters(statement.mnemonic.text, "INCLUDE");
            includes_ += is_include ? 1 : 0;
            check_limits(line.place);
            if (!statement.label.text.empty() && !statement.label.starts_with('.')) {
                scope_ = statement.label.text;
            }
            line.scope = scope_;
            if (is_include) {
                source_.lines.push_back({line.place, {statement.label}, scope_});
                diagnostics_.attempt(line.place, [&] { include(line); });
            } else if (!statement.label.text.empty() || !statement.mnemonic.text.empty()) {
                source_.lines.push_back(std::move(line));
            }
        }
        open_files_.pop_back();
    }

    const std::vector<EmbeddedFile>& built_in_;
    std::vector<SourceFile>& files_;
    Diagnostics& diagnostics_;
    Source source_;
    std::vector<std::uint32_t> open_files_;
    std::string_view scope_;
    std::size_t order_ = 0;
    std::size_t lines_ = 0;
    std::size_t bytes_ = 0;
    std::size_t includes_ = 0;
};

}  // namespace

Source read_source(std::string_view name, const fs::path& path, std::string_view text,
                   const std::vector<EmbeddedFile>& built_in, std::vector<SourceFile>& files,
                   Diagnostics& diagnostics) {
    return SourceReader(built_in, files, diagnostics).read(name, path, text);
}

}  // namespace obu::psm
