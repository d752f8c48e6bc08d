#include <gmock/gmock.h>

#include <cstdlib>
#include <systemc>

#include "tests/support/reports.h"

int sc_main(int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    sc_core::sc_report_handler::set_handler(obu::test::handle_report);
    return RUN_ALL_TESTS();
}

int main(int argc, char** argv) {
    setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
    setenv("RC_PARAMS", "seed=1", 0);
    return sc_core::sc_elab_and_sim(argc, argv);
}
