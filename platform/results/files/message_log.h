#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/lib/files/result_folder.h"
#include "platform/results/scoreboard/message.h"

namespace obu {

/// Writes messages.csv in order of arrival. A message that stays while kWindow others arrive no longer holds
/// them up: its row comes when it is done.
class MessageLog {
public:
    static constexpr std::size_t kWindow = 4096;

    MessageLog(ResultFile& file, const Source& source);

    /// Takes every message once. The file is complete when it has had them all.
    void add(const Message& message);

private:
    void pass_oldest();
    void write(const Message& message);

    ResultFile& file_;
    const Source& source_;
    std::vector<std::optional<Message>> waiting_;
    std::uint64_t oldest_ = 0;
    std::string row_;
};

}  // namespace obu
