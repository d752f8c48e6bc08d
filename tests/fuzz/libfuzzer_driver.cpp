// libFuzzer's entry points. With --prepare=FOLDER, the program writes its seeds and its dictionary there.

#include <cstdlib>
#include <filesystem>

#include "fuzz.h"
#include "models/lib/files/files.h"

namespace obu::fuzz {
namespace {

const Suite& the_suite() {
    static const Suite built = suite();
    return built;
}

void prepare(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder / "corpus");
    char selector = 0;
    for (const Target& target : the_suite().targets) {
        for (std::size_t i = 0; i < target.seeds.size(); ++i) {
            write_file(folder / "corpus" / (std::string(target.name) + "-" + std::to_string(i)),
                       selector + target.seeds[i]);
        }
        ++selector;
    }
    std::string dictionary;
    for (const auto& word : the_suite().dictionary) {
        dictionary += '"';
        for (const std::uint8_t byte : as_bytes(word)) {
            dictionary += "\\x" + to_hex({&byte, 1});
        }
        dictionary += "\"\n";
    }
    write_file(folder / "dictionary", dictionary);
}

}  // namespace
}  // namespace obu::fuzz

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    constexpr std::string_view kPrepare = "--prepare=";
    const std::string_view argument = *argc == 2 ? (*argv)[1] : "";
    if (argument.substr(0, kPrepare.size()) == kPrepare) {
        obu::fuzz::prepare(argument.substr(kPrepare.size()));
        std::exit(0);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    obu::fuzz::run(obu::fuzz::the_suite(), {data, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)

// The SystemC library refers to it.
extern "C" int sc_main(int, char**) {
    return 0;
}
