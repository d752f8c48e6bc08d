#include "platform/traffic/inputs/capture/capture_writer.h"

#include <fmt/core.h>
#include <pcap/pcap.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "models/lib/wire/link.h"
#include "obusim/errors.h"
#include "obusim/secured_message.h"
#include "platform/traffic/inputs/capture/capture_time.h"
#include "platform/traffic/signing/message_format.h"

namespace obu {
namespace {

constexpr int kSnapLength = 65535;

// Locally administered addresses. A sender's changes with its pseudonym, as on the road.
constexpr std::uint64_t kOwnAddress = 0x060000000001;

std::uint64_t address_of(HashedId8 sender) {
    return 0x020000000000 | (sender & 0xFFFFFFFFFF);
}

}  // namespace

class CaptureWriter::File {
public:
    File(const std::filesystem::path& path, Time64 epoch)
        : path_(path),
          draft_(fmt::format("{}.{}.part", path.string(), getpid())),
          start_(to_unix_time(epoch)) {
        const std::unique_ptr<pcap_t, decltype(&pcap_close)> format(
            pcap_open_dead_with_tstamp_precision(DLT_EN10MB, kSnapLength, PCAP_TSTAMP_PRECISION_NANO),
            pcap_close);
        dumper_.reset(pcap_dump_open(format.get(), draft_.c_str()));
        require(dumper_ != nullptr);
    }

    ~File() {
        std::error_code ignored;
        std::filesystem::remove(draft_, ignored);
    }
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    void write(SimTime time, std::uint64_t address, V2xPacket packet) {
        bool is_multi_hop = false;
        if (!packet.has_envelope) {
            const auto header = parse_geonetworking_header(packet.message);
            is_multi_hop = header && header->hops == Hops::Multi;
        } else if (const auto message = parse_secured_message(packet.message);
                   message.kind == SecuredMessage::Kind::Signed) {
            is_multi_hop = message.signed_data.is_multi_hop;
            // A CAM or DENM has no address under WSMP. It gets the BSM's, the only one that Wireshark
            // decodes.
            const Psid psid = message.signed_data.psid;
            packet.psid = psid == kCamPsid || psid == kDenmPsid ? kBsmPsid : psid;
        }
        const Bytes frame = encode_ethernet_frame(address, packet, is_multi_hop ? Hops::Multi : Hops::Single);

        const UnixTime stamp = start_ + std::chrono::floor<UnixTime>(time);
        const auto seconds = std::chrono::floor<std::chrono::seconds>(stamp);
        pcap_pkthdr header{};
        header.ts.tv_sec = seconds.count();
        header.ts.tv_usec = (stamp - seconds).count();
        header.len = header.caplen = static_cast<bpf_u_int32>(frame.size());
        pcap_dump(reinterpret_cast<u_char*>(dumper_.get()), &header, frame.data());
        require(std::ferror(pcap_dump_file(dumper_.get())) == 0);
    }

    void finish() {
        require(pcap_dump_flush(dumper_.get()) == 0);
        dumper_.reset();
        require(std::rename(draft_.c_str(), path_.c_str()) == 0);
    }

private:
    void require(bool succeeded) const {
        if (!succeeded) {
            throw InputError(fmt::format("{}: cannot write: {}", path_.string(), std::strerror(errno)));
        }
    }

    std::filesystem::path path_;
    std::filesystem::path draft_;
    UnixTime start_;
    std::unique_ptr<pcap_dumper_t, decltype(&pcap_dump_close)> dumper_{nullptr, pcap_dump_close};
};

CaptureWriter::CaptureWriter(const std::filesystem::path& file, Time64 epoch)
    : file_(std::make_unique<File>(file, epoch)) {}

CaptureWriter::~CaptureWriter() = default;

void CaptureWriter::write_received(SimTime time, const Frame& frame) {
    file_->write(time, address_of(frame.sender.value_or(0)),
                 {frame.network, frame.message, frame.has_envelope, frame.psid});
}

void CaptureWriter::write_sent(SimTime time, Network network, ByteSpan message) {
    file_->write(time, kOwnAddress, {network, message});
}

void CaptureWriter::finish() {
    file_->finish();
}

}  // namespace obu
