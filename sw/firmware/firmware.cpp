#include "obusim/firmware.h"

#include <algorithm>

#include "models/fabric/register_set/register_export.h"

namespace obu {

const std::vector<EmbeddedFile>& firmware_sources();

std::vector<EmbeddedFile> firmware_files() {
    static const std::string registers = register_map_as_psm();
    auto files = firmware_sources();
    files.push_back({"registers.psm", registers});
    return files;
}

Program builtin_firmware(const AssemblerOptions& options) {
    auto own = options;
    own.built_in = firmware_files();
    const auto main = std::find_if(own.built_in.begin(), own.built_in.end(),
                                   [](const EmbeddedFile& file) { return file.name == "main.psm"; });
    return assemble_text(main->name, main->text, own);
}

}  // namespace obu
