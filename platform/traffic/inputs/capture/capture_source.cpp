#include "platform/traffic/inputs/capture/capture_source.h"

#include <fmt/core.h>
#include <pcap/pcap.h>

#include <algorithm>

#include <tuple>
#include <utility>

#include "models/lib/wire/fragments.h"
#include "models/lib/wire/link.h"
#include "obusim/errors.h"
#include "obusim/secured_message.h"
#include "obusim/traffic.h"
#include "platform/traffic/inputs/capture/capture_contents.h"
#include "platform/traffic/inputs/capture/capture_file.h"
#include "platform/traffic/inputs/capture/verify_ahead.h"
#include "platform/traffic/registries.h"

namespace obu {
namespace {

using namespace std::chrono_literals;
using End = CaptureReader::End;

/// Eight seconds of a full channel.
constexpr std::size_t kReorderingFrames = 16'384;
/// A frame that is too late to be sorted in, but by no more than this, goes next.
constexpr UnixTime kMaxLateness = 1s;
/// A longer step between two frames is a change of the clock, or the seam between two recordings.
constexpr UnixTime kMaxStep = 1h;
constexpr UnixTime kPauseAtJump = 1s;
/// SimTime holds 106 days.
constexpr std::chrono::hours kMaxReplay{100 * 24};

/// Something that a notice reports: how often it happened, and where first.
struct OddFrames {
    std::uint64_t count = 0;
    std::uint64_t first_frame = 0;

    void add(bool happened, std::uint64_t frame) {
        if (happened && count++ == 0) {
            first_frame = frame;
        }
    }
};

struct Waiting {
    /// Its stamp, on a clock that does not jump.
    UnixTime time{};
    UnixTime stamp{};
    Frame frame;
    /// Other traffic since the V2X frame before it in the file.
    std::uint64_t ignored_before = 0;
    /// Of the file, up to this frame.
    std::optional<double> share;
    bool is_snapped = false;
    bool is_fragment = false;
    bool has_own_time = true;
    bool is_unordered = false;
    bool follows_jump = false;
};

bool is_later(const Waiting& a, const Waiting& b) {
    return std::tie(a.time, a.frame.number) > std::tie(b.time, b.frame.number);
}

/// What the packet says goes first, since a tunnel's direction is not that of the link that carries it.
bool is_sent(const CaptureRecord& record, const V2xPacket& packet) {
    return packet.direction == Direction::Sent ||
           (packet.direction == Direction::Unmarked && record.is_outbound);
}

class CaptureSource final : public Source {
public:
    explicit CaptureSource(const CaptureParams& params)
        : params_(params), stream_(params.file), reader_(open_capture(stream_)) {
        read_ahead();
        if (!contents_.has_readable()) {
            throw InputError(fmt::format("{}: no received V2X message can be read in {}, which holds {}",
                                         stream_.name(), has_ended_ ? "the file" : "the start of the file",
                                         contents_.text()));
        }
        const Waiting& first = waiting_.front();
        epoch_ = to_time64(first.stamp);
        start_ = first.time - first.stamp % 1us;
    }

    std::optional<Stimulus> next() override {
        read_ahead();
        if (waiting_.empty()) {
            ignored_ += std::exchange(ignored_pending_, 0);
            return std::nullopt;
        }
        const SimTime time = replay_time(waiting_.front());
        if (params_.duration != SimTime::zero() && time >= params_.duration) {
            first_unplayed_ = waiting_.front().frame.number;
            return std::nullopt;
        }
        std::pop_heap(waiting_.begin(), waiting_.end(), is_later);
        Waiting due = std::move(waiting_.back());
        waiting_.pop_back();
        played_until_ = due.time;
        played_share_ = due.share;
        count(due, time);
        if (params_.ahead) {
            params_.ahead->advance();
        }
        return Stimulus{time, std::nullopt, std::move(due.frame), to_time64(due.stamp)};
    }

    Time64 epoch() const override { return epoch_; }
    /// A capture knows no vehicles.
    std::string vehicle_name(VehicleIndex) const override { return {}; }
    std::optional<double> progress() const override { return played_share_; }

    SourceReport report() const override {
        SourceReport report;
        report.ignored = ignored_;
        const std::string name = params_.file.filename().string();
        const auto notice = [&](const OddFrames& tally, std::string_view what) {
            if (tally.count > 0) {
                report.notices.push_back(fmt::format("{}: {}: {} {}frame {}", name, what, tally.count,
                                                     tally.count == 1 ? "frame, " : "frames, from ",
                                                     tally.first_frame));
            }
        };
        notice(on_unsupported_link_, "on a link layer that is not supported, and counted as ignored");
        notice(own_frames_, "sent by the recording station, and counted as ignored");
        notice(snapped_, "cut by the capture's snap length, and malformed if the message was cut");
        notice(fragments_, "split by IP into fragments, which are not joined, and so malformed");
        notice(untimed_, "a repeat or with no generation time, and replayed with the message before");
        notice(unordered_, "stamped earlier than a frame before, and replayed in order of time");
        notice(jumps_,
               "stamped after a jump of the clock or a gap of over an hour, which is replayed as a pause of "
               "1 s");
        if (first_unplayed_) {
            report.notices.push_back(
                fmt::format("{}: the run ended before frame {}; run.duration_s = 0 replays the whole file",
                            name, *first_unplayed_));
        } else if (reader_->end == End::InsideOtherBlock && waiting_.empty()) {
            report.notices.push_back(
                fmt::format("{}: the file is cut short after frame {}", name, reader_->frames_read));
        } else if (reader_->end == End::InsideFrame && waiting_.empty()) {
            report.notices.push_back(
                fmt::format("{}: the last frame, {}, is cut short, and counted as ignored", name,
                            reader_->frames_read + 1));
        }
        return report;
    }

private:
    /// Nothing unless the record is to be replayed.
    std::optional<V2xPacket> v2x_packet_of(const CaptureRecord& record) {
        const auto link = supported_link_type(record.link_type);
        const auto packet = link ? find_v2x_packet(*link, record.bytes, record.is_whole)
                            : record.link_type == kLogEntry ? std::optional(read_logged_packet(record.bytes))
                                                            : std::nullopt;
        const bool is_own = packet && !params_.receives_own_frames && is_sent(record, *packet);
        own_frames_.add(is_own, record.number);
        on_unsupported_link_.add(!link && record.link_type >= 0, record.number);
        if (contents_.has_readable()) {
            return is_own ? std::nullopt : packet;
        }
        if (is_own) {
            contents_.add("that the recording station sent (traffic.own_frames = receive replays them)");
            return std::nullopt;
        }
        if (packet) {
            contents_.add(*packet, params_.schemes, params_.has_fragments);
        } else if (link) {
            contents_.add(describe_other_traffic(*link, record.bytes, record.is_whole));
        } else if (record.link_type == kNoLink) {
            contents_.add("with no packet");
        } else {
            contents_.add(fmt::format("on a link layer ({}) that is not supported",
                                      pcap_datalink_val_to_description_or_dlt(record.link_type)));
        }
        return packet;
    }

    void read_ahead() {
        while (!has_ended_ && waiting_.size() < kReorderingFrames) {
            const auto record = reader_->next();
            if (!record) {
                has_ended_ = true;
                ignored_pending_ += reader_->end == End::InsideFrame ? 1 : 0;
            } else if (const auto packet = v2x_packet_of(*record)) {
                Waiting& added = waiting_.emplace_back();
                added.stamp = record->stamp;
                added.frame = received_frame(record->number, *packet, params_.schemes);
                added.ignored_before = std::exchange(ignored_pending_, 0);
                added.share = stream_.progress();
                added.is_snapped = !record->is_whole;
                added.is_fragment = packet->is_fragment;
                added.has_own_time = record->has_own_time;
                place_in_time(added);
                if (params_.ahead) {
                    params_.ahead->expect(packet->message);
                }
                std::push_heap(waiting_.begin(), waiting_.end(), is_later);
            } else {
                ++ignored_pending_;
            }
        }
    }

    void place_in_time(Waiting& frame) {
        frame.time = frame.stamp + clock_offset_;
        if (latest_) {
            const bool is_too_late = played_until_ && frame.time < *played_until_ - kMaxLateness;
            frame.follows_jump = is_too_late || std::chrono::abs(frame.time - *latest_) > kMaxStep;
            if (frame.follows_jump) {
                frame.time = *latest_ + kPauseAtJump;
                clock_offset_ = frame.time - frame.stamp;
            }
            frame.is_unordered = frame.time < *latest_;
        }
        latest_ = std::max(frame.time, latest_.value_or(frame.time));
        frame.time = std::max(frame.time, played_until_.value_or(frame.time));
    }

    SimTime replay_time(const Waiting& frame) const {
        const UnixTime captured = frame.time - start_;
        const std::chrono::duration<long double, std::nano> replayed =
            captured / static_cast<long double>(params_.speed);
        if (captured > kMaxReplay || replayed > kMaxReplay) {
            if (params_.duration != SimTime::zero() && replayed >= params_.duration) {
                return params_.duration;
            }
            throw InputError(
                fmt::format("{}: frame {} comes more than 100 days after the first, in the capture or "
                            "in its replay; split the file or replay it faster",
                            stream_.name(), frame.frame.number));
        }
        return std::chrono::round<SimTime>(replayed);
    }

    void count(const Waiting& played, SimTime time) {
        const Frame& frame = played.frame;
        if (time >= params_.warmup) {
            ignored_ += played.ignored_before;
        }
        snapped_.add(played.is_snapped, frame.number);
        fragments_.add(played.is_fragment, frame.number);
        untimed_.add(!played.has_own_time, frame.number);
        unordered_.add(played.is_unordered, frame.number);
        jumps_.add(played.follows_jump, frame.number);
    }

    CaptureParams params_;
    CaptureStream stream_;
    std::unique_ptr<CaptureReader> reader_;
    bool has_ended_ = false;
    /// A heap, with the earliest in front.
    std::vector<Waiting> waiting_;

    Time64 epoch_ = 0;
    UnixTime start_{};
    UnixTime clock_offset_{};
    std::optional<UnixTime> latest_;
    std::optional<UnixTime> played_until_;
    std::optional<double> played_share_;

    std::uint64_t ignored_ = 0;
    std::uint64_t ignored_pending_ = 0;
    CaptureContents contents_;
    OddFrames own_frames_;
    OddFrames on_unsupported_link_;

    OddFrames snapped_;
    OddFrames fragments_;
    OddFrames untimed_;
    OddFrames unordered_;
    OddFrames jumps_;
    std::optional<std::uint64_t> first_unplayed_;
};

}  // namespace

Frame received_frame(std::uint64_t number, const V2xPacket& packet, const Schemes& schemes) {
    Frame frame;
    frame.number = number;
    frame.message = packet.message.copy();
    frame.has_envelope = packet.has_envelope;
    frame.network = packet.network;
    frame.psid = packet.psid;
    const SecuredMessage message = parse_secured_message(packet.message, schemes);
    if (packet.has_envelope && message.kind == SecuredMessage::Kind::Signed) {
        const SignedData& data = message.signed_data;
        frame.psid = data.psid;
        frame.sender = data.signer();
    } else if (const auto fragment = read_fragment(packet.message)) {
        frame.sender = fragment->signer;
    }
    return frame;
}

std::unique_ptr<Source> make_capture_source(const CaptureParams& params) {
    return std::make_unique<CaptureSource>(params);
}

InputType capture_input() {
    const std::vector<PartKey> keys{
        {number_key("traffic.replay_speed", 1, 0.001, 1e6, "", "2 replays a capture in half its time.")},
        {choice_key("traffic.own_frames", {"ignore", "receive"},
                    "For the frames that a capture marks as sent by the recording station.")},
    };
    return {"pcap", InputKind::Recording, true, keys, [](const TrafficParams& params, const TrafficRun& run) {
                const CaptureParams capture{
                    params.file,
                    params.number("traffic.replay_speed"),
                    run.duration,
                    run.warmup,
                    std::get<std::string>(params.option("traffic.own_frames")) == "receive",
                    params.schemes,
                    params.fragment_bytes > 0,
                    run.prefetch && run.threads > 1 ? std::make_shared<VerifyAhead>(run) : nullptr};
                return traffic_from(make_capture_source(capture), params, run);
            }};
}

}  // namespace obu
