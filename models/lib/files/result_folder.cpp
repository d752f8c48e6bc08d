#include "models/lib/files/result_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <set>
#include <vector>

#include "models/lib/files/files.h"
#include "models/lib/files/input_guard.h"
#include "models/lib/files/manifest.h"
#include "obusim/errors.h"

namespace obu {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDraftPrefix = ".obusim-draft-";
// Each goes first and comes last, so a folder that has it is complete.
constexpr const char* kSummary = "summary.json";
constexpr const char* kSweepIndex = "sweep.json";
/// A sweep at work holds the lock of this subfolder.
constexpr const char* kSweepRuns = "runs";
constexpr const char* kReport = "report.html";
constexpr std::string_view kReportMark = R"(<meta name="generator" content="obusim)";

InputError write_error(const fs::path& path, const std::string& cause) {
    return InputError(fmt::format("{}: cannot write: {}", path.string(), cause));
}

InputError foreign_file_error(const fs::path& path) {
    return InputError(
        fmt::format("{}: obusim did not write this file, or it has been changed since, so it is not "
                    "replaced; move it away or choose another folder",
                    path.string()));
}

/// An advisory lock on a folder, which ends with the object or the process.
class FolderLock {
public:
    FolderLock(const fs::path& folder, int flags)
        : descriptor_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
          is_held_(descriptor_ >= 0 && flock(descriptor_, LOCK_EX | flags) == 0),
          is_taken_(!is_held_ && errno == EWOULDBLOCK) {}
    ~FolderLock() {
        if (descriptor_ >= 0) {
            close(descriptor_);
        }
    }
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

    bool is_held() const { return is_held_; }
    /// By someone else.
    bool is_taken() const { return is_taken_; }

private:
    int descriptor_;
    bool is_held_;
    bool is_taken_;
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

bool is_present(const fs::path& path) {
    std::error_code error;
    return fs::exists(fs::symlink_status(path, error));
}

void refuse_other_kind(const fs::path& folder, FolderKind kind) {
    if (kind == FolderKind::Sweep && is_present(folder / kSummary)) {
        throw InputError(folder.string() + ": it holds the results of a single run; choose another folder");
    }
    if (kind == FolderKind::Run && (read_manifest(folder).count(kSweepIndex) > 0 ||
                                    FolderLock(folder / kSweepRuns, LOCK_NB).is_taken())) {
        throw InputError(folder.string() +
                         ": it holds the results of a sweep; choose another folder with --out");
    }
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
void remove_abandoned_drafts(const fs::path& folder, const InputGuard& guard) {
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().filename().string().rfind(kDraftPrefix, 0) == 0 &&
            FolderLock(entry.path(), LOCK_NB).is_held() && !guard.holds_input(entry.path())) {
            fs::remove_all(entry.path(), error);
        }
    }
}

}  // namespace

struct ResultFolder::State {
    fs::path folder;
    std::vector<std::string> inputs;
    InputGuard guard;
    std::string index;
    bool is_new = false;
    fs::path drafts;
    std::unique_ptr<FolderLock> drafts_lock;
    Manifest earlier;
    std::set<std::string> names;
    std::map<std::string, DraftFile> streams;

    State(fs::path path, std::vector<std::string> read, FolderKind kind)
        : folder(std::move(path)),
          inputs(std::move(read)),
          guard(inputs),
          index(kind == FolderKind::Run ? kSummary : kSweepIndex) {}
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
        if (!stays_inside(folder, name)) {
            throw foreign_file_error((folder / name).parent_path());
        }
        if (is_present(folder / name) && earlier.count(name) == 0) {
            throw foreign_file_error(folder / name);
        }
    }

    void refuse_input(const std::string& name) const {
        if (guard.is_input(folder / name)) {
            throw InputError(
                fmt::format("{}: this command reads the file, and its results would replace it; choose "
                            "another folder with --out",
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
        fs::create_directories((folder / name).parent_path(), error);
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

ResultFolder::ResultFolder(const fs::path& path, const std::vector<std::string>& inputs, FolderKind kind)
    : state_(std::make_unique<State>(path, inputs, kind)) {
    refuse_other_kind(path, kind);
    for (const char* name : {kManifestName, kOldSweepManifestName, kReport}) {
        state_->refuse_input(name);
    }
    std::error_code error;
    state_->is_new = fs::create_directories(path, error);
    std::string drafts = (path / kDraftPrefix).string() + "XXXXXX";
    const FolderLock lock(path, 0);
    remove_abandoned_drafts(path, state_->guard);
    if (error || mkdtemp(drafts.data()) == nullptr) {
        throw InputError(fmt::format("{}: cannot write results there: {}; choose another folder with --out",
                                     path.string(), error ? error.message() : std::strerror(errno)));
    }
    state_->drafts = drafts;
    state_->drafts_lock = std::make_unique<FolderLock>(drafts, 0);
    // A disk that is already full shows here, before the run.
    state_->write_draft(kManifestName, manifest_text({}));
    state_->earlier = unchanged_files(path);
    // A run's result that has been edited can neither be removed nor stay beside the new ones. A sizing's
    // configs are there to be edited.
    if (kind == FolderKind::Run) {
        for (const auto& listed : read_manifest(path)) {
            state_->refuse_foreign(listed.first);
        }
    }
}

ResultFolder::~ResultFolder() = default;

const fs::path& ResultFolder::path() const {
    return state_->folder;
}

fs::path ResultFolder::draft_path(const std::string& name) {
    state_->refuse_input(name);
    if (state_->names.insert(name).second && state_->earlier.count(name) == 0) {
        // Another run may have finished here since the folder was opened.
        const FolderLock lock(state_->folder, 0);
        if (is_present(state_->folder / name)) {
            state_->earlier = unchanged_files(state_->folder);
        }
        state_->refuse_foreign(name);
    }
    std::error_code ignored;
    fs::create_directories((state_->drafts / name).parent_path(), ignored);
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
    ResultFolder target(fs::exists(state.folder / kSummary, error) ? state.folder / "failed" : state.folder,
                        state.inputs);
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
    if (const auto index = std::find(names.begin(), names.end(), state.index); index != names.end()) {
        std::rotate(index, index + 1, names.end());
    }
    Manifest manifest;
    for (const std::string& name : names) {
        manifest[name] = fingerprint_of(state.drafts / name);
    }

    const FolderLock lock(state.folder, 0);
    state.earlier = unchanged_files(state.folder);
    for (const std::string& name : names) {
        state.refuse_input(name);
        state.refuse_foreign(name);
    }
    // An earlier result that was read stays, and stays listed, so that later results may take its name.
    std::set<std::string> outdated;
    for (const auto& [name, fingerprint] : state.earlier) {
        if (state.guard.is_input(state.folder / name)) {
            manifest[name] = fingerprint;
        } else {
            outdated.insert(name);
        }
    }
    state.write_draft(kManifestName, manifest_text(manifest));

    // In this order, a run that is killed leaves the files of one run only, and all in the manifest.
    if (outdated.erase(state.index) > 0) {
        state.remove(state.index);
    }
    if (!read_manifest(state.folder).empty() && is_generated_report(state.folder / kReport)) {
        state.remove(kReport);
    }
    for (const std::string& name : outdated) {
        state.remove(name);
    }
    state.publish(kManifestName);
    state.remove(kOldSweepManifestName);
    for (const std::string& name : names) {
        state.publish(name);
    }
}

void write_report(const fs::path& folder, std::string_view page) {
    if (is_present(folder / kReport) && !is_generated_report(folder / kReport)) {
        throw foreign_file_error(folder / kReport);
    }
    write_file(folder / kReport, page);
}

}  // namespace obu
