#include <gtest/gtest.h>

#include "models/tlm/unit_windows.h"

namespace obu {
namespace {

// Transfer times and memory bits follow from these, so another compiler must not move them.
TEST(Records, HaveTheSizesThatTheManualStates) {
    EXPECT_EQ(sizeof(SignerRecord), 168U);
    EXPECT_EQ(sizeof(cache_window::Search), 40U);
    EXPECT_EQ(sizeof(cache_window::Answer), 176U);
    EXPECT_EQ(sizeof(key_window::Issuer), 136U);
    EXPECT_EQ(sizeof(key_window::Identity), 48U);
    EXPECT_EQ(sizeof(engine_window::Request), 8U);
    EXPECT_EQ(sizeof(engine_window::Answer), 80U);
}

}  // namespace
}  // namespace obu
