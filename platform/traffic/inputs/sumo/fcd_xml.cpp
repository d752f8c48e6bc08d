#include <expat.h>
#include <fmt/core.h>

#include <deque>
#include <exception>

#include "models/lib/base/text.h"
#include "models/lib/files/table_reader.h"
#include "obusim/errors.h"
#include "platform/traffic/inputs/sumo/trace.h"
#include "platform/traffic/inputs/sumo/trace_file.h"

namespace obu {
namespace {

constexpr int kBlockBytes = 1 << 14;
constexpr std::size_t kMaxTagBytes = std::size_t{4} << 20;
constexpr unsigned kMaxDepth = 64;

class XmlReader final : public StepReader {
public:
    explicit XmlReader(const std::filesystem::path& file)
        : name_(file.string()), input_(file), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
        if (!parser_) {
            throw std::bad_alloc();
        }
        XML_SetUserData(parser_.get(), this);
        XML_SetElementHandler(parser_.get(), on_start, on_end);
        XML_SetCommentHandler(parser_.get(), on_comment);
    }

    std::optional<TraceStep> next() override {
        while (steps_.size() < 2 && !has_ended_) {
            has_ended_ = !read_more();
        }
        if (steps_.empty()) {
            return std::nullopt;
        }
        TraceStep step = std::move(steps_.front());
        steps_.pop_front();
        return step;
    }

    /// The header lists SUMO's options, and geographic output is not among them.
    bool declares_metres() const override { return declares_metres_; }

private:
    /// False at the end of the file.
    bool read_more() {
        auto* block = static_cast<char*>(XML_GetBuffer(parser_.get(), kBlockBytes));
        if (block == nullptr) {
            throw std::bad_alloc();
        }
        const auto count = static_cast<int>(input_.sgetn(block, kBlockBytes));
        bytes_without_tag_ += count;
        if (XML_ParseBuffer(parser_.get(), count, count == 0) != XML_STATUS_OK) {
            if (error_) {
                std::rethrow_exception(error_);
            }
            const XML_Error error = XML_GetErrorCode(parser_.get());
            if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
                error == XML_ERROR_PARTIAL_CHAR) {
                fail("the file ends in the middle of an element; is SUMO still running, or was it killed?");
            }
            fail(fmt::format("broken XML: {}", XML_ErrorString(error)));
        }
        if (bytes_without_tag_ > kMaxTagBytes) {
            fail(fmt::format("no element in {} MB; this is not floating-car data", kMaxTagBytes >> 20));
        }
        return count > 0;
    }

    unsigned line() const { return static_cast<unsigned>(XML_GetCurrentLineNumber(parser_.get())); }

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError(fmt::format("{}:{}: {}", name_, line(), cause));
    }

    static void on_start(void* data, const XML_Char* element, const XML_Char** attributes) {
        auto& self = *static_cast<XmlReader*>(data);
        // An exception must not pass through expat's C frames.
        try {
            self.start(element, attributes);
        } catch (...) {
            self.error_ = std::current_exception();
            XML_StopParser(self.parser_.get(), XML_FALSE);
        }
    }

    static void on_end(void* data, const XML_Char* /*element*/) { --static_cast<XmlReader*>(data)->depth_; }

    static void on_comment(void* data, const XML_Char* comment) {
        auto& self = *static_cast<XmlReader*>(data);
        const std::string_view text = comment;
        if (self.depth_ == 0 && text.find("<fcd-output ") != std::string_view::npos) {
            self.declares_metres_ = text.find("<fcd-output.geo value=\"false\"") != std::string_view::npos ||
                                    text.find("<fcd-output.geo ") == std::string_view::npos;
        }
    }

    void start(std::string_view element, const XML_Char** attributes) {
        bytes_without_tag_ = 0;
        if (++depth_ > kMaxDepth) {
            fail(fmt::format("elements are nested more than {} deep", kMaxDepth));
        }
        if (depth_ == 1 && element != "fcd-export") {
            fail(fmt::format(
                "the root element is <{:.40}>, not <fcd-export>; give the file that SUMO writes with "
                "--fcd-output",
                element));
        }
        if (element == "timestep") {
            std::string_view time;
            for (; *attributes != nullptr; attributes += 2) {
                time = std::string_view(attributes[0]) == "time" ? attributes[1] : time;
            }
            set_time(time);
        } else if (element == "vehicle") {
            add_vehicle(attributes);
        }
    }

    void set_time(std::string_view text) {
        const auto seconds = parse_trace_time(trim(text));
        const auto time_s = seconds ? step_time_s(*seconds) : std::nullopt;
        if (!time_s) {
            fail(fmt::format("the time is {}; expected seconds, or hours:minutes:seconds", shown(text)));
        }
        if (!steps_.empty() && *time_s < steps_.back().time_s) {
            fail(fmt::format(
                "the time goes back from {} s to {} s; sort the steps, or give the trace as a table",
                steps_.back().time_s, *time_s));
        }
        if (steps_.empty() || *time_s > steps_.back().time_s) {
            steps_.push_back({*time_s});
        }
    }

    void add_vehicle(const XML_Char** attributes) {
        TraceSample sample;
        std::optional<double> x;
        std::optional<double> y;
        for (; *attributes != nullptr; attributes += 2) {
            const std::string_view name = attributes[0];
            if (name == "id") {
                sample.id = attributes[1];
            } else if (name == "type") {
                sample.type = attributes[1];
            } else if (name == "x") {
                x = number(name, attributes[1]);
            } else if (name == "y") {
                y = number(name, attributes[1]);
            } else if (name == "speed") {
                sample.speed_mps = number(name, attributes[1]);
            } else if (name == "angle") {
                sample.angle_deg = number(name, attributes[1]);
            }
        }
        sample.place = {x.value_or(0), y.value_or(0)};
        sample.line = line();
        if (const std::string cause = sample.settle(); !cause.empty()) {
            fail(cause);
        }
        if (steps_.empty()) {
            fail("a vehicle comes before the first time step");
        }
        if (!x || !y) {
            fail(
                fmt::format("vehicle {} has no position; run SUMO without --fcd-output.attributes, or list "
                            "x and y in it",
                            shown(sample.id)));
        }
        steps_.back().add(std::move(sample), name_);
    }

    double number(std::string_view name, std::string_view text) const {
        const auto value = parse_decimal(trim(text));
        if (!value) {
            fail(fmt::format("{} is {}, which is not a number", name, shown(text)));
        }
        return *value;
    }

    std::string name_;
    TraceFile input_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
    std::exception_ptr error_;
    unsigned depth_ = 0;
    std::size_t bytes_without_tag_ = 0;
    bool declares_metres_ = false;
    /// The last is still being read.
    std::deque<TraceStep> steps_;
    bool has_ended_ = false;
};

class XmlTrace final : public Trace {
public:
    explicit XmlTrace(std::filesystem::path file) : file_(std::move(file)) {}

    std::unique_ptr<StepReader> read() const override { return std::make_unique<XmlReader>(file_); }
    bool is_streamed() const override { return true; }

private:
    std::filesystem::path file_;
};

}  // namespace

std::unique_ptr<Trace> open_fcd_xml(const std::filesystem::path& file) {
    return std::make_unique<XmlTrace>(file);
}

}  // namespace obu
