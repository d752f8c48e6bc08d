#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "obusim/source.h"

namespace obu {

/// Writes frames as a pcap file of Ethernet with nanosecond times. The file appears, whole, only at
/// finish(). Every call throws InputError if the file cannot be written.
class CaptureWriter {
public:
    /// `epoch` is Source::epoch().
    CaptureWriter(const std::filesystem::path& file, Time64 epoch);
    ~CaptureWriter();
    CaptureWriter(const CaptureWriter&) = delete;
    CaptureWriter& operator=(const CaptureWriter&) = delete;

    void write_received(SimTime time, const Frame& frame);
    /// A secured message from the OBU itself.
    void write_sent(SimTime time, Network network, ByteSpan message);
    void finish();

private:
    class File;
    std::unique_ptr<File> file_;
};

}  // namespace obu
