#include "tests/support/reports.h"

#include <gtest/gtest.h>

#include <map>
#include <utility>

namespace obu::test {
namespace {

std::map<std::string, ExpectedReports*>& expected_by_type() {
    static std::map<std::string, ExpectedReports*> expected;
    return expected;
}

}  // namespace

void handle_report(const sc_core::sc_report& report, const sc_core::sc_actions& actions) {
    if (const auto found = expected_by_type().find(report.get_msg_type());
        found != expected_by_type().end()) {
        found->second->messages.emplace_back(report.get_msg());
    } else if (report.get_severity() == sc_core::SC_WARNING) {
        ADD_FAILURE() << "unexpected " << report.what();
        // A test's child process can fail only by its exit status.
        sc_core::sc_report_handler::default_handler(report, sc_core::SC_THROW);
    } else {
        sc_core::sc_report_handler::default_handler(report, actions);
    }
}

ExpectedReports::ExpectedReports(std::string type) : type_(std::move(type)) {
    expected_by_type()[type_] = this;
}

ExpectedReports::~ExpectedReports() {
    expected_by_type().erase(type_);
}

}  // namespace obu::test
