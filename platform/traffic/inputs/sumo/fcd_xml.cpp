#include <expat.h>
#include <fmt/core.h>

#include <exception>
#include <istream>

#include "models/lib/base/text.h"
#include "models/lib/files/table_reader.h"
#include "platform/traffic/inputs/sumo/fcd_reader.h"

namespace obu {
namespace {

constexpr int kBlockBytes = 1 << 14;
constexpr std::size_t kMaxTagBytes = std::size_t{4} << 20;
constexpr unsigned kMaxDepth = 64;

class XmlReader final : public FcdReader {
public:
    XmlReader(std::istream& input, const std::string& name)
        : FcdReader(name), input_(*input.rdbuf()), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
        if (!parser_) {
            throw std::bad_alloc();
        }
        XML_SetUserData(parser_.get(), this);
        XML_SetElementHandler(parser_.get(), on_start, on_end);
        XML_SetCommentHandler(parser_.get(), on_comment);
    }

private:
    bool read_more() override {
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

    unsigned line() const override { return static_cast<unsigned>(XML_GetCurrentLineNumber(parser_.get())); }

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
            add(record_of(attributes));
        }
    }

    Record record_of(const XML_Char** attributes) const {
        Record record;
        for (; *attributes != nullptr; attributes += 2) {
            const std::string_view name = attributes[0];
            if (name == "id") {
                record.id = attributes[1];
            } else if (name == "x") {
                record.x = number(name, attributes[1]);
            } else if (name == "y") {
                record.y = number(name, attributes[1]);
            } else if (name == "speed") {
                record.speed_mps = number(name, attributes[1]);
            } else if (name == "angle") {
                record.angle_deg = number(name, attributes[1]);
            }
        }
        return record;
    }

    double number(std::string_view name, std::string_view text) const {
        const auto value = parse_decimal(trim(text));
        if (!value) {
            fail(fmt::format("{} is {}, which is not a number", name, shown(text)));
        }
        return *value;
    }

    std::streambuf& input_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
    std::exception_ptr error_;
    unsigned depth_ = 0;
    std::size_t bytes_without_tag_ = 0;
};

}  // namespace

std::unique_ptr<FcdReader> open_fcd_xml(std::istream& input, const std::string& name) {
    return std::make_unique<XmlReader>(input, name);
}

}  // namespace obu
