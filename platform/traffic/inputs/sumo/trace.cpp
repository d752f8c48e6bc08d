#include "platform/traffic/inputs/sumo/trace.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "platform/traffic/inputs/sumo/parquet_file.h"
#include "platform/traffic/inputs/sumo/trace_file.h"

namespace obu {
namespace {

/// What the buffer holds already, left in place.
std::string peek(std::streambuf& input) {
    if (input.sgetc() == std::streambuf::traits_type::eof()) {
        return {};
    }
    std::string start(static_cast<std::size_t>(std::clamp<std::streamsize>(input.in_avail(), 1, 512)), 0);
    input.sgetn(start.data(), static_cast<std::streamsize>(start.size()));
    for (std::size_t i = 0; i < start.size(); ++i) {
        input.sungetc();
    }
    return start;
}

}  // namespace

void TraceStep::add(TraceSample sample, const std::string& file) {
    if (vehicles.size() == kMaxVehiclesInStep) {
        throw InputError(fmt::format("{}:{}: more than the limit of {} vehicles in one time step", file,
                                     sample.line, kMaxVehiclesInStep));
    }
    vehicles.push_back(std::move(sample));
}

std::unique_ptr<Trace> open_trace(const std::filesystem::path& file) {
    const std::string name = file.string();
    std::error_code unknown;
    if (std::filesystem::is_other(file, unknown)) {
        throw InputError(
            fmt::format("{}: a trace is read twice, so it cannot come from a pipe or a device; save it "
                        "to a file, gzipped if you like",
                        name));
    }
    const auto bytes = std::make_unique<TraceFile>(file);
    const std::string start = peek(*bytes);
    const bool is_utf16 = start.rfind("\xFF\xFE", 0) == 0 || start.rfind("\xFE\xFF", 0) == 0;
    if (trim(without_bom(start)).substr(0, 1) == "<" || (is_utf16 && start.find('<') <= 3)) {
        return open_fcd_xml(file);
    }
    if (start.rfind("PAR1", 0) == 0) {
        return read_trace_table(*std::make_unique<ParquetFile>(file), name);
    }
    if (!is_utf16 && start.find('\0') != std::string::npos) {
        throw InputError(fmt::format(
            "{}: this is binary data, not a trace; give SUMO's --fcd-output, or a table as CSV or Parquet",
            name));
    }
    return read_trace_table(*bytes, name);
}

}  // namespace obu
