#include "tests/support/test_files.h"

#include <cstdlib>
#include <sstream>

#include "models/lib/files/files.h"

namespace obu::test {
namespace {

std::vector<std::string> split_row(const std::string& line, char separator) {
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (const char c : line) {
        if (c == '"' && separator != '\t') {
            quoted = !quoted;
        } else if (c == separator && !quoted) {
            cells.emplace_back();
        } else if (c != '\r') {
            cells.back() += c;
        }
    }
    return cells;
}

}  // namespace

std::filesystem::path source_path(std::string_view relative) {
    return std::filesystem::path(OBUSIM_SOURCE_DIR) / relative;
}

std::filesystem::path reference_path(std::string_view relative) {
    const char* folder = std::getenv("OBUSIM_REFERENCE_DIR");
    return (folder != nullptr ? std::filesystem::path(folder) : source_path("../shared")) / relative;
}

std::vector<CsvRow> read_csv(const std::filesystem::path& path, char separator) {
    std::istringstream text(read_file(path));
    std::string line;
    std::getline(text, line);
    const auto names = split_row(line, separator);
    std::vector<CsvRow> rows;
    while (std::getline(text, line)) {
        auto cells = split_row(line, separator);
        cells.resize(names.size());
        auto& row = rows.emplace_back();
        for (std::size_t i = 0; i < names.size(); ++i) {
            row[names[i]] = cells[i];
        }
    }
    return rows;
}

TemporaryFolder::TemporaryFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "obusim-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
        throw std::runtime_error("cannot create " + pattern);
    }
    path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryFolder::write(std::string_view name, std::string_view content) const {
    auto file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    write_file(file, content);
    return file;
}

}  // namespace obu::test
