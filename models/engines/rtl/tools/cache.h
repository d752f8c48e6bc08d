#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace obu::rtl {

/// The folder `rtl` in $OBUSIM_CACHE, or else in the user's own cache. It is made if need be.
std::filesystem::path cache_folder();

/// The file of this name in the cache, which never changes once it is there. If it is not, `make` must leave
/// it as "made" in the scratch folder that it is given, while other processes that want it wait. Throws
/// InputError.
std::filesystem::path cached(const std::string& name,
                             const std::function<void(const std::filesystem::path& scratch)>& make);

}  // namespace obu::rtl
