#pragma once

#include <string>
#include <systemc>
#include <vector>

namespace obu::test {

/// Fails the test at any warning that is not expected, even if the test catches what is thrown.
void handle_report(const sc_core::sc_report& report, const sc_core::sc_actions& actions);

/// While it lives, reports of one message type are collected, and neither throw nor fail the test.
class ExpectedReports {
public:
    explicit ExpectedReports(std::string type);
    ~ExpectedReports();
    ExpectedReports(const ExpectedReports&) = delete;
    ExpectedReports& operator=(const ExpectedReports&) = delete;

    std::vector<std::string> messages;

private:
    std::string type_;
};

}  // namespace obu::test
