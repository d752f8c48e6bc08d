#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace obu {

/// A result file that is written as the run goes.
class ResultFile {
public:
    virtual ~ResultFile() = default;
    /// Buffered. A failure, such as a full disk, is reported by ResultFolder::check() and commit().
    virtual void write(std::string_view bytes) = 0;
};

enum class FolderKind { Run, Sweep };

/// The files of one run, or the tables of one sweep. They stay hidden until commit() puts them in the place
/// of the earlier ones; without it the folder stays as it was. A file that the product did not write, or that
/// the command reads, is never replaced or removed. Every failure is an InputError.
class ResultFolder {
public:
    /// Creates the folder and makes sure that it can be written. `inputs` are the files that the command
    /// reads.
    explicit ResultFolder(const std::filesystem::path& path, const std::vector<std::string>& inputs = {},
                          FolderKind kind = FolderKind::Run);
    ~ResultFolder();
    ResultFolder(const ResultFolder&) = delete;
    ResultFolder& operator=(const ResultFolder&) = delete;

    const std::filesystem::path& path() const;

    /// Call it before the run, so that someone else's file of this name is found early. The same name
    /// gives the same file, which lives as long as the folder.
    ResultFile& open(const std::string& name);
    void add(const std::string& name, std::string_view content) { open(name).write(content); }
    /// As open(), for a library that writes the file itself. It must be closed before commit().
    std::filesystem::path draft_path(const std::string& name);

    /// Throws if a write has failed.
    void check() const;
    void commit();
    /// In place of commit(), for a run that has failed: publishes those of `names` that were opened, if any,
    /// and `failure` as failure.txt. The results of a finished run stay, and the files then go into the
    /// subfolder "failed". Returns where they are.
    std::optional<std::filesystem::path> commit_failure(const std::vector<std::string>& names,
                                                        std::string_view failure);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Writes report.html, which the next results in the folder remove. Someone else's page stays.
void write_report(const std::filesystem::path& folder, std::string_view page);

}  // namespace obu
