#include "models/lib/files/manifest.h"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <zlib.h>

#include <cstdint>
#include <fstream>
#include <memory>
#include <sstream>
#include <vector>

#include "models/lib/files/files.h"
#include "obusim/bytes.h"
#include "obusim/errors.h"

namespace obu {
namespace {

namespace fs = std::filesystem;

/// Twice what the largest sizing needs.
constexpr std::uintmax_t kMaxManifestBytes = std::uintmax_t{8} << 20;
constexpr std::size_t kSha256Bytes = 32;

template <typename Consumer>
void read_blocks(const fs::path& file, const Consumer& consume) {
    std::ifstream stream(file, std::ios::binary);
    std::vector<char> block(std::size_t{1} << 16);
    while (stream.read(block.data(), static_cast<std::streamsize>(block.size())) || stream.gcount() > 0) {
        consume(block.data(), static_cast<std::size_t>(stream.gcount()));
    }
}

std::string sha256_of(const fs::path& file) {
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr);
    read_blocks(file,
                [&](const char* data, std::size_t size) { EVP_DigestUpdate(context.get(), data, size); });
    Bytes digest(kSha256Bytes);
    EVP_DigestFinal_ex(context.get(), digest.data(), nullptr);
    return to_hex(digest);
}

bool is_sha256(const std::string& fingerprint) {
    return fingerprint.size() == 2 * kSha256Bytes;
}

std::istringstream list_in(const fs::path& file) {
    if (!is_plain_file(file)) {
        return {};
    }
    std::error_code error;
    if (fs::file_size(file, error) > kMaxManifestBytes) {
        throw InputError(fmt::format("{}: larger than the limit of {} MB; choose another folder",
                                     file.string(), kMaxManifestBytes >> 20));
    }
    return std::istringstream(read_file(file));
}

}  // namespace

bool is_plain_file(const fs::path& path) {
    std::error_code error;
    return fs::is_regular_file(fs::symlink_status(path, error));
}

bool stays_inside(const fs::path& folder, const fs::path& name) {
    fs::path place = folder;
    for (const fs::path& part : name.parent_path()) {
        std::error_code error;
        const auto status = fs::symlink_status(place /= part, error);
        if (part == ".." || (fs::exists(status) && !fs::is_directory(status))) {
            return false;
        }
    }
    return name.is_relative() && name.has_filename();
}

Manifest read_manifest(const fs::path& folder) {
    Manifest manifest;
    const auto add = [&](const std::string& name, const std::string& fingerprint) {
        if (stays_inside(folder, name)) {
            manifest[name] = fingerprint;
        }
    };
    // {"format": 1, "files": {"NAME": "SHA-256", ...}}, in which no name needs an escape.
    auto old_list = list_in(folder / kOldSweepManifestName);
    for (std::string name, gap, text; std::getline(std::getline(old_list, gap, '"'), text, '"');
         name = text) {
        if (is_sha256(text)) {
            add(name, text);
        }
    }
    auto list = list_in(folder / kManifestName);
    for (std::string line; std::getline(list, line);) {
        if (const auto space = line.find(' '); space != std::string::npos && line.front() != '#') {
            add(line.substr(space + 1), line.substr(0, space));
        }
    }
    return manifest;
}

std::string manifest_text(const Manifest& manifest) {
    std::string text = "# obusim replaces only these files, and only while they are unchanged.\n";
    for (const auto& [name, fingerprint] : manifest) {
        text += fmt::format("{} {}\n", fingerprint, name);
    }
    return text;
}

std::string fingerprint_of(const fs::path& file) {
    uLong crc = 0;
    std::uint64_t total = 0;
    read_blocks(file, [&](const char* data, std::size_t size) {
        crc = crc32(crc, reinterpret_cast<const Bytef*>(data), static_cast<uInt>(size));
        total += size;
    });
    return fmt::format("{:08x}-{}", crc, total);
}

Manifest unchanged_files(const fs::path& folder) {
    Manifest files;
    for (const auto& [name, fingerprint] : read_manifest(folder)) {
        const fs::path file = folder / name;
        if (is_plain_file(file) &&
            (is_sha256(fingerprint) ? sha256_of(file) : fingerprint_of(file)) == fingerprint) {
            files[name] = fingerprint;
        }
    }
    return files;
}

}  // namespace obu
