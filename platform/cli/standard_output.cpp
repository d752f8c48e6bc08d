#include "platform/cli/standard_output.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ostream>

#include "obusim/errors.h"

namespace obu {
namespace {

/// Passes everything on to stdout, and remembers why that first failed.
class CheckedOutput : public std::streambuf {
public:
    std::ostream stream{this};
    int first_error = 0;

private:
    bool succeeded(bool has_succeeded) {
        first_error = has_succeeded || first_error != 0 ? first_error : errno;
        return has_succeeded;
    }

    std::streamsize xsputn(const char* text, std::streamsize size) override {
        const auto bytes = static_cast<std::size_t>(size);
        return succeeded(std::fwrite(text, 1, bytes, stdout) == bytes) ? size : 0;
    }
    int_type overflow(int_type byte) override { return succeeded(std::putchar(byte) != EOF) ? byte : EOF; }
    int sync() override { return succeeded(std::fflush(stdout) == 0) ? 0 : -1; }
};

CheckedOutput& checked_output() {
    static CheckedOutput output;
    return output;
}

}  // namespace

void print_output(std::string_view text) {
    output_stream() << text;
    finish_output();
}

std::ostream& output_stream() {
    return checked_output().stream;
}

void finish_output() {
    if (!output_stream().flush()) {
        refuse_output(checked_output().first_error);
    }
}

void refuse_output(int error) {
    throw InputError(fmt::format("standard output: cannot write: {}", std::strerror(error)));
}

}  // namespace obu
