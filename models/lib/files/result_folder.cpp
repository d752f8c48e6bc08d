#include "models/lib/files/result_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <set>
#include <vector>

#include "obusim/errors.h"

namespace obu {
namespace {

namespace fs = std::filesystem;

/// A line "CRC-SIZE NAME" for each file that a run left in the folder.
constexpr const char* kManifest = ".obusim-files";
constexpr const char* kSweepManifest = ".obusim-explore-files";
constexpr std::string_view kManifestHeader =
    "# obusim replaces only these files, and only while they are unchanged.\n";
constexpr std::string_view kDraftPrefix = ".obusim-draft-";
/// It goes first and comes last, so a folder that has it is complete.
constexpr const char* kSummary = "summary.json";
constexpr const char* kReport = "report.html";
constexpr std::string_view kReportMark = R"(<meta name="generator" content="obusim)";

InputError write_error(const fs::path& path, const std::string& cause) {
    return InputError(fmt::format("{}: cannot write: {}", path.string(), cause));
}

/// An advisory lock on a folder, which ends with the object or the process.
class FolderLock {
public:
    FolderLock(const fs::path& folder, int flags)
        : descriptor_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
          is_held_(descriptor_ >= 0 && flock(descriptor_, LOCK_EX | flags) == 0) {}
    ~FolderLock() {
        if (descriptor_ >= 0) {
            close(descriptor_);
        }
    }
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

    bool is_held() const { return is_held_; }

private:
    int descriptor_;
    bool is_held_;
};

class DraftFile : public ResultFile {
public:
    DraftFile(const fs::path& draft, fs::path shown_as) : shown_as_(std::move(shown_as)) {
        stream_.rdbuf()->pubsetbuf(buffer_.data(), buffer_.size());
        stream_.open(draft, std::ios::binary);
        note_failure();
        check();
    }

    void write(std::string_view bytes) override {
        stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        note_failure();
    }

    void check() const {
        if (error_ != 0) {
            throw write_error(shown_as_, std::strerror(error_));
        }
    }

    void close() {
        stream_.close();
        note_failure();
        check();
    }

private:
    void note_failure() {
        if (!stream_ && error_ == 0) {
            error_ = errno != 0 ? errno : EIO;
        }
    }

    fs::path shown_as_;
    std::array<char, std::size_t{1} << 16> buffer_{};
    std::ofstream stream_;
    int error_ = 0;
};

bool is_plain_file(const fs::path& path) {
    std::error_code error;
    return fs::is_regular_file(fs::symlink_status(path, error));
}

std::string manifest_line(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::vector<char> block(std::size_t{1} << 16);
    uLong crc = 0;
    std::uint64_t size = 0;
    while (stream.read(block.data(), static_cast<std::streamsize>(block.size())) || stream.gcount() > 0) {
        crc = crc32(crc, reinterpret_cast<const Bytef*>(block.data()), static_cast<uInt>(stream.gcount()));
        size += static_cast<std::uint64_t>(stream.gcount());
    }
    return fmt::format("{:08x}-{} {}\n", crc, size, file.filename().string());
}

/// By the name of their file.
std::map<std::string, std::string> manifest_lines(const fs::path& folder) {
    std::map<std::string, std::string> lines;
    std::ifstream manifest(folder / kManifest);
    for (std::string line; std::getline(manifest, line);) {
        if (const auto name = line.substr(line.find(' ') + 1);
            !name.empty() && name.find('/') == std::string::npos) {
            lines[name] = line + "\n";
        }
    }
    return lines;
}

/// The manifest's line for each file that an earlier run wrote and nobody has changed since, by name.
std::map<std::string, std::string> earlier_files(const fs::path& folder) {
    std::map<std::string, std::string> files;
    for (const auto& [name, line] : manifest_lines(folder)) {
        if (is_plain_file(folder / name) && manifest_line(folder / name) == line) {
            files[name] = line;
        }
    }
    return files;
}

bool is_generated_report(const fs::path& file) {
    if (!is_plain_file(file)) {
        return false;
    }
    std::string start(1024, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    return start.find(kReportMark) != std::string::npos;
}

/// A run that was killed leaves its drafts behind, and no longer locks them.
void remove_abandoned_drafts(const fs::path& folder) {
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().filename().string().rfind(kDraftPrefix, 0) == 0 &&
            FolderLock(entry.path(), LOCK_NB).is_held()) {
            fs::remove_all(entry.path(), error);
        }
    }
}

}  // namespace

struct ResultFolder::State {
    fs::path folder;
    bool is_new = false;
    fs::path drafts;
    std::unique_ptr<FolderLock> drafts_lock;
    std::map<std::string, std::string> earlier;
    std::set<std::string> names;
    std::map<std::string, DraftFile> streams;

    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        streams.clear();
        std::error_code ignored;
        fs::remove_all(drafts, ignored);
        if (is_new) {
            fs::remove(folder, ignored);  // only if it is empty
        }
    }

    void refuse_foreign(const std::string& name) const {
        std::error_code error;
        if (fs::exists(fs::symlink_status(folder / name, error)) && earlier.count(name) == 0) {
            throw InputError(
                fmt::format("{}: obusim did not write this file, or it has been changed since, so it is not "
                            "replaced; move it away or choose another folder with --out",
                            (folder / name).string()));
        }
    }

    void write_draft(const std::string& name, std::string_view content) const {
        const auto file = std::make_unique<DraftFile>(drafts / name, folder);
        file->write(content);
        file->close();
    }

    void publish(const std::string& name) const {
        std::error_code error;
        fs::rename(drafts / name, folder / name, error);
        if (error) {
            throw write_error(folder / name, error.message());
        }
    }

    void remove(const std::string& name) const {
        std::error_code error;
        fs::remove(folder / name, error);
        if (error) {
            throw write_error(folder / name, error.message());
        }
    }
};

ResultFolder::ResultFolder(const fs::path& path) : state_(std::make_unique<State>()) {
    state_->folder = path;
    std::error_code error;
    if (fs::exists(path / kSweepManifest, error)) {
        throw InputError(fmt::format("{}: it holds the results of a sweep; choose another folder with --out",
                                     path.string()));
    }
    state_->is_new = fs::create_directories(path, error);
    std::string drafts = (path / kDraftPrefix).string() + "XXXXXX";
    const FolderLock lock(path, 0);
    remove_abandoned_drafts(path);
    if (error || mkdtemp(drafts.data()) == nullptr) {
        throw InputError(fmt::format("{}: cannot write results there: {}; choose another folder with --out",
                                     path.string(), error ? error.message() : std::strerror(errno)));
    }
    state_->drafts = drafts;
    state_->drafts_lock = std::make_unique<FolderLock>(drafts, 0);
    // A disk that is already full shows here, before the run.
    state_->write_draft(kManifest, kManifestHeader);
    state_->earlier = earlier_files(path);
    // An earlier result that has been edited can neither be removed nor stay beside the new ones.
    for (const auto& listed : manifest_lines(path)) {
        state_->refuse_foreign(listed.first);
    }
}

ResultFolder::~ResultFolder() = default;

const fs::path& ResultFolder::path() const {
    return state_->folder;
}

fs::path ResultFolder::draft_path(const std::string& name) {
    if (state_->names.insert(name).second && state_->earlier.count(name) == 0) {
        // Another run may have finished here since the folder was opened.
        const FolderLock lock(state_->folder, 0);
        std::error_code error;
        if (fs::exists(state_->folder / name, error)) {
            state_->earlier = earlier_files(state_->folder);
        }
        state_->refuse_foreign(name);
    }
    return state_->drafts / name;
}

ResultFile& ResultFolder::open(const std::string& name) {
    return state_->streams.try_emplace(name, draft_path(name), state_->folder / name).first->second;
}

void ResultFolder::check() const {
    for (const auto& stream : state_->streams) {
        stream.second.check();
    }
}

std::optional<fs::path> ResultFolder::commit_failure(const std::vector<std::string>& names,
                                                     std::string_view failure) {
    State& state = *state_;
    std::vector<std::string> kept;
    for (const std::string& name : names) {
        if (const auto stream = state.streams.find(name); stream != state.streams.end()) {
            stream->second.close();
            kept.push_back(name);
        }
    }
    if (kept.empty()) {
        return std::nullopt;
    }
    std::error_code error;
    ResultFolder target(fs::exists(state.folder / kSummary, error) ? state.folder / "failed" : state.folder);
    for (const std::string& name : kept) {
        fs::rename(state.drafts / name, target.draft_path(name), error);
        if (error) {
            throw write_error(target.path() / name, error.message());
        }
    }
    target.add("failure.txt", fmt::format("{}\n", failure));
    target.commit();
    return target.path();
}

void ResultFolder::commit() {
    State& state = *state_;
    for (auto& stream : state.streams) {
        stream.second.close();
    }
    std::vector<std::string> names(state.names.begin(), state.names.end());
    if (const auto summary = std::find(names.begin(), names.end(), kSummary); summary != names.end()) {
        std::rotate(summary, summary + 1, names.end());
    }
    std::string manifest(kManifestHeader);
    for (const std::string& name : names) {
        manifest += manifest_line(state.drafts / name);
    }
    state.write_draft(kManifest, manifest);

    const FolderLock lock(state.folder, 0);
    state.earlier = earlier_files(state.folder);
    for (const std::string& name : names) {
        state.refuse_foreign(name);
    }
    // In this order, a run that is killed leaves the files of one run only, and all in the manifest.
    if (state.earlier.erase(kSummary) > 0) {
        state.remove(kSummary);
    }
    if (is_plain_file(state.folder / kManifest) && is_generated_report(state.folder / kReport)) {
        state.remove(kReport);
    }
    for (const auto& file : state.earlier) {
        state.remove(file.first);
    }
    state.publish(kManifest);
    for (const std::string& name : names) {
        state.publish(name);
    }
}

}  // namespace obu
