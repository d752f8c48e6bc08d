"""Revocation lists and trust lists: as files, and in generated traffic."""

import csv
import random

import list_pki as pki
import pytest

MODES = ["openssl", "datapath", "none"]
OK, REVOKED, UNKNOWN = "verified", "revoked", "unknown_issuer"


def settings_for(obusim, anchors, lists, senders):
    def files(stem, contents):
        contents = [getattr(one, "certificate", one) for one in contents]
        return [obusim.write(f"{stem}{index}.oer", one).name for index, one in enumerate(contents)]

    beacons = [one.sign(32, bytes(40), pki.NOW_S + index, attach=True) for index, one in enumerate(senders)]
    return {
        "traffic.source": "pcap",
        "traffic.file": obusim.write("air.coer", b"".join(beacons)).name,
        "traffic.own_beacon_hz": 0,
        "run.duration_s": 0,
        "security.trust_anchors": files("anchor", anchors),
        "security.revocation_lists": files("list", lists),
    }


def expect(obusim, anchors, lists, outcomes, crypto="openssl"):
    """`outcomes` is by sender."""
    result = obusim.run(
        "huang", settings={**settings_for(obusim, anchors, lists, outcomes), "run.crypto": crypto}
    )
    assert [row["outcome"] for row in result.received] == list(outcomes.values())
    return result


def refusal(obusim, anchors, lists=()):
    settings = settings_for(obusim, anchors, lists, [pki.ticket(pki.root())])
    return obusim.refusal("run", *obusim.set_options(settings))


@pytest.mark.parametrize("crypto", MODES)
def test_a_list_by_hash_ends_its_own_series_and_all_below_a_revoked_ca(obusim, crypto):
    root, other_root = pki.root(1, 2), pki.root()
    good = pki.authority(root, craca=root, series=2)
    bad = pki.authority(root, 2, craca=root, series=2)
    below_bad = pki.authority(bad)
    honest, listed, later = (pki.ticket(good, craca=root, series=1) for _ in range(3))
    other_series, other_craca = (
        pki.ticket(good, craca=root, series=5),
        pki.ticket(good, craca=other_root, series=1),
    )
    lists = [
        pki.crl(root, pki.by_hash(later, serial=8, delta=True)),
        pki.crl(root, pki.by_hash(listed, other_series, other_craca, serial=7))
        + pki.crl(root, pki.by_hash(bad), 2),
    ]
    outcomes = {honest: OK, listed: REVOKED, later: REVOKED, other_series: OK, other_craca: OK}
    result = expect(
        obusim, [root, good, bad, below_bad], lists, {**outcomes, pki.ticket(below_bad): REVOKED}, crypto
    )
    assert "will pass" not in result.stderr


@pytest.mark.parametrize("crypto", MODES)
@pytest.mark.parametrize("with_alg", [False, True])
def test_seeds_end_a_vehicle_or_a_group_from_their_period_to_the_last(obusim, crypto, with_alg):
    draw = random.Random(1)
    vehicle, later, group, stranger = ((draw.randbytes(16), draw.randbytes(16)) for _ in range(4))
    root = pki.root()
    issuer = pki.authority(root)

    def pseudonym(seeds, period, index, member_of=None, series=1):
        steps = max(0, period - 100)
        mark = member_of and pki.number(0xFEDCBA98, 4) + pki.linkage_value(member_of, steps, 0xFEDCBA98)
        linkage = pki.linkage(period, pki.linkage_value(seeds, steps, index), mark or b"")
        return pki.ticket(issuer, craca=root, series=series, linkage=linkage)

    lists = [
        pki.crl(root, pki.by_linkage(100, 104, [vehicle], [group], with_alg=with_alg)),
        pki.crl(root, pki.by_linkage(100, 110, [later], index=1, delta=True, with_alg=with_alg)),
    ]
    outcomes = {
        pseudonym(stranger, 100, 3): OK,
        pseudonym(vehicle, 100, 0): REVOKED,
        pseudonym(vehicle, 101, 20): REVOKED,
        pseudonym(vehicle, 101, 21): OK,
        pseudonym(vehicle, 104, 5): REVOKED,
        pseudonym(vehicle, 105, 5): OK,
        pseudonym(later, 105, 5): REVOKED,
        pseudonym(vehicle, 99, 5): OK,
        pseudonym(vehicle, 100, 5, series=2): OK,
        pseudonym(stranger, 102, 1, member_of=group): REVOKED,
        pseudonym(stranger, 102, 2, member_of=stranger): OK,
    }
    expect(obusim, [root, issuer], lists, outcomes, crypto)


@pytest.mark.parametrize("crypto", MODES)
def test_a_roots_list_of_revoked_cas_reaches_all_below_it_and_no_other_root(obusim, crypto):
    root, other_root, ended_root = pki.root(), pki.root(), pki.root()
    good, bad, foreign, orphan = (pki.authority(one) for one in (root, root, other_root, ended_root))
    anchors = [root, other_root, ended_root, good, bad, foreign, orphan]
    lists = [pki.etsi_crl(root, bad, foreign), pki.etsi_crl(ended_root, ended_root)]
    outcomes = {good: OK, bad: REVOKED, foreign: OK, orphan: REVOKED}
    expect(obusim, anchors, lists, {pki.ticket(ca): outcome for ca, outcome in outcomes.items()}, crypto)


@pytest.mark.parametrize("crypto", MODES)
def test_a_ca_from_the_air_is_revoked_like_one_from_a_file(obusim, crypto):
    root = pki.root(1, 2)
    good, by_hash, by_root = (pki.authority(root, 2, craca=root, series=2) for _ in range(3))
    below = pki.authority(by_hash)
    seeds = (bytes(16), bytes(range(16)))
    lists = [pki.crl(root, pki.by_hash(by_hash), 2), pki.etsi_crl(root, by_root)]
    lists.append(pki.crl(root, pki.by_linkage(7, 9, [seeds])))
    outcomes = {
        pki.ticket(good, good, craca=root, series=1, linkage=pki.linkage(8, bytes(9))): OK,
        pki.ticket(below, below, by_hash): REVOKED,
        pki.ticket(by_root, by_root): REVOKED,
    }
    expect(obusim, [root], lists, outcomes, crypto)


def test_accepting_unknown_issuers_does_not_accept_one_that_a_root_has_revoked(obusim):
    root = pki.root()
    good, bad = pki.authority(root), pki.authority(root)
    settings = settings_for(obusim, [root], [pki.etsi_crl(root, bad)], [pki.ticket(good), pki.ticket(bad)])
    result = obusim.run("huang", settings={**settings, "security.unknown_issuer": "accept"})
    assert [row["outcome"] for row in result.received] == [OK, REVOKED]


def test_a_delegate_revokes_for_its_issuer_until_it_is_revoked_itself(obusim):
    root = pki.root(256)
    issuer = pki.authority(root)
    delegate = pki.Holder(root, permissions=[pki.crl_permission(1, delegate=True)], craca=root, series=256)
    listed = pki.ticket(issuer, craca=root, series=1)
    by_delegate = pki.crl(delegate, pki.by_hash(listed), craca=root, attach=True)
    expect(obusim, [root, issuer], [by_delegate], {listed: REVOKED})
    lists = [by_delegate, pki.crl(root, pki.by_hash(delegate), 256)]
    assert f"{delegate.id.hex()}, which is revoked" in refusal(obusim, [root], lists)


def test_a_list_may_carry_its_signers_chain(obusim):
    root = pki.root()
    intermediate = pki.authority(root, 2)
    revoker = pki.Holder(intermediate, permissions=[pki.crl_permission(1)], below=1)
    revoker.carries = [intermediate.certificate]
    honest, listed = (pki.ticket(revoker, revoker, intermediate, craca=revoker, series=1) for _ in range(2))
    expect(
        obusim, [root], [pki.crl(revoker, pki.by_hash(listed), attach=True)], {honest: OK, listed: REVOKED}
    )


def test_a_missing_or_overdue_list_gets_a_warning(obusim):
    root = pki.root()
    issuer = pki.authority(root)
    full, delta = (pki.crl(root, pki.by_hash(serial=n, delta=n > 1)) for n in (1, 3))
    overdue = pki.crl(root, pki.by_hash(), due=pki.NOW_S - 10)
    for lists, words in [([delta], "is missing"), ([full, delta], "is missing"), ([overdue], "was due")]:
        assert words in expect(obusim, [root, issuer], lists, {pki.ticket(issuer): OK}).stderr


def test_each_bad_revocation_list_is_refused_with_its_name_and_the_cause(obusim):
    root, stranger = pki.root(), pki.root()
    issuer = pki.authority(root)
    revoking_issuer = pki.Holder(root, permissions=[pki.bitmap_permission(622, b"\x01")], below=1)
    self_appointed = pki.Holder(stranger, permissions=[pki.crl_permission(1, delegate=True)])
    outliving = pki.Holder(root, permissions=[pki.crl_permission(1, delegate=True)], days=200)
    empty = pki.by_hash()
    good = pki.crl(root, empty)
    cases = {
        b"": "it is empty",
        good[:-9]: "cut short",
        good[:-1] + bytes([good[-1] ^ 1]): "signature is wrong",
        b"-----BEGIN X509 CRL-----\n": "X.509",
        root.certificate: "give it in security.trust_anchors",
        pki.trust_list(pki.manager()): "give it in security.trust_anchors",
        root.sign(32, b"beacon", pki.NOW_S): "PSID 32 is no revocation list",
        pki.crl(stranger, empty): "is not trusted",
        pki.crl(stranger, empty, attach=True): "is not trusted",
        pki.crl(self_appointed, empty, craca=root, attach=True): "is not trusted",
        pki.crl(outliving, empty, craca=root, attach=True): "its issuer cannot grant",
        pki.crl(issuer, empty): "lacks PSID 256",
        pki.crl(root, empty, series=9): "may not sign lists of series 9",
        pki.crl(root, empty, craca=stranger): "may not revoke in the name of",
        pki.crl(root, empty, issued=pki.NOW_S - 20 * pki.DAY_S): "was not valid when",
        pki.crl(root, empty, due=pki.NOW_S - pki.DAY_S): "not after its issueDate",
        pki.crl(root, empty + b"\x00"): "damaged",
        pki.crl(root, b"\x86\x00"): "neither by hash nor by linkage",
        pki.crl(root, pki.by_linkage(1, 2, single=[bytes(16)])): "a single seed",
        pki.etsi_crl(revoking_issuer): "is no root",
    }
    for content, cause in cases.items():
        error = refusal(obusim, [root, issuer, revoking_issuer], [content])
        assert "list0.oer" in error
        assert cause in error


def test_files_may_be_hex_and_hold_several_things(obusim):
    root = pki.root()
    issuer = pki.authority(root)
    listed = pki.ticket(issuer, craca=root, series=1)
    chain, revocations = issuer.certificate + root.certificate, pki.crl(root, pki.by_hash(listed))
    for saved in [
        lambda content: content + b"\r\n",
        lambda content: "\ufeff" + content.hex("\n", 32).upper().replace("\n", "\r\n"),
        lambda content: ", ".join(f"0x{byte:02x}" for byte in content),
    ]:
        expect(obusim, [saved(chain)], [saved(revocations)], {pki.ticket(issuer): OK, listed: REVOKED})


def test_trust_lists_add_and_delete_in_the_order_of_their_issue(obusim):
    manager = pki.manager()
    kept, deleted, left_out, added = roots = [pki.root() for _ in range(4)]
    issuers = {root: pki.authority(root) for root in roots}
    withdrawn, enroller = pki.authority(kept), pki.authority(kept)
    first = [pki.add_root(kept, left_out.certificate), pki.add_root(deleted), pki.add_manager(manager)]
    own = [pki.add_authority(issuers[kept]), pki.add_authority(withdrawn), pki.add_enroller(enroller)]
    anchors = [
        pki.trust_list(
            kept, pki.delete(withdrawn), pki.delete(issuers[added]), of_roots=False, sequence=2, full=False
        ),
        pki.trust_list(
            manager, pki.delete(deleted), pki.add_root(added), pki.DELETE_CENTRE, sequence=256, full=False
        ),
        pki.trust_list(manager, *first, pki.ADD_CENTRE, sequence=255, attach=False),
        pki.trust_list(manager, pki.add_root(left_out), sequence=200),
        pki.trust_list(kept, *own, pki.ADD_CENTRE, of_roots=False, attach=False),
        issuers[deleted],
        issuers[left_out],
        issuers[added],
    ]
    outcomes = {issuers[kept]: OK, issuers[added]: OK, issuers[deleted]: UNKNOWN, issuers[left_out]: UNKNOWN}
    outcomes |= {withdrawn: UNKNOWN, enroller: UNKNOWN}
    expect(
        obusim, anchors, [pki.etsi_crl(added)], {pki.ticket(ca): outcome for ca, outcome in outcomes.items()}
    )


def test_each_bad_trust_list_is_refused_with_its_name_and_the_cause(obusim):
    manager, root, stranger = pki.manager(), pki.root(), pki.root()
    good = pki.trust_list(manager, pki.add_root(root))
    forged_root = b"\x80\x80\x00" + root.certificate[:-1] + bytes([root.certificate[-1] ^ 1])
    cases = [
        ([good[:-1] + bytes([good[-1] ^ 1])], "list's signature is wrong"),
        ([good[:200]], "cut short"),
        ([good, pki.manager()], "not the trust list manager whose certificate"),
        ([pki.trust_list(manager, attach=False)], "is missing"),
        ([pki.trust_list(manager, forged_root)], "own signature is wrong"),
        ([pki.trust_list(manager, b"\x82\x00")], "a command that is not supported"),
        ([pki.trust_list(manager, pki.add_root(pki.authority(root)))], "not self-signed"),
        ([pki.trust_list(manager, pki.add_authority(pki.authority(root)))], "may not add"),
        ([pki.trust_list(root, pki.add_root(stranger))], "may not add"),
        ([pki.trust_list(pki.Holder(below=1))], "lacks PSID 624"),
        ([pki.trust_list(manager, sequence=3, full=False), good], "add those between"),
        ([pki.trust_list(root, of_roots=False)], "no trusted root"),
        (
            [pki.trust_list(root, pki.add_authority(pki.authority(stranger)), of_roots=False), root],
            "no CA under",
        ),
        ([pki.etsi_crl(root), root], "give it in security.revocation_lists"),
    ]
    for anchors, cause in cases:
        error = refusal(obusim, anchors)
        assert "anchor0.oer" in error
        assert cause in error
    issuer = pki.authority(root)
    expect(obusim, [good, manager, issuer], [], {pki.ticket(issuer): OK})


@pytest.mark.parametrize("case", ["etsi", "hash", "linkage"])
def test_frames_of_another_encoder_get_their_verdicts(obusim, reference, case):
    folder = reference / "v2x/verdicts" / f"chain-crl-{case}"
    outcomes = {row["id"]: row["outcome"] for row in obusim.run(folder / "case.toml").received}
    with (folder / "expected.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(outcomes)
    assert [row for row in rows if outcomes[row["id"]] not in row["outcomes"].split("|")] == []


def test_published_lists_load_and_no_changed_bit_does(obusim, reference):
    ectl, us_root, us_list = (
        (reference / "v2x/trust" / name).read_bytes()
        for name in ("CE4CF6C19BFED720.oer", "iss_v2x_root.oer", "CRL-2020-2025.oer")
    )
    stranger = {pki.ticket(pki.root()): UNKNOWN}
    memory = [
        expect(obusim, anchors, lists, stranger).summary["area"]["memories"]
        for anchors, lists in [([us_root], [us_list]), ([ectl], []), ([ectl[25:401] + ectl[404:777]], [])]
    ]
    assert memory[0]["revocation_table"] > 0
    assert memory[1] == memory[2], "the list gives its two roots, and nothing else"
    assert "signature is wrong" in refusal(obusim, [ectl[:1000] + b"x" + ectl[1001:]])
    assert "signature is wrong" in refusal(obusim, [us_root], [us_list[:30] + b"\x07" + us_list[31:]])


GENERATED = {"traffic.neighbours": 4, "run.duration_s": 0.6, "traffic.revoked_fraction": 0.3}


@pytest.mark.parametrize("crypto", MODES)
@pytest.mark.parametrize("certificates", ["explicit", "implicit"])
def test_generated_revoked_messages_end_as_revoked_and_cost_the_engine_nothing(obusim, crypto, certificates):
    settings = {**GENERATED, "run.crypto": crypto, "traffic.certificates": certificates}
    summary = obusim.run("huang", settings=settings).summary
    revoked = summary["faults"]["revoked"]
    assert revoked["outcomes"] == {"revoked": revoked["offered"]}
    assert revoked["offered"] > 2
    assert revoked["engine_share"] == 0
    assert summary["rx"]["verified"] >= summary["rx"]["offered"] - revoked["offered"] - 1


@pytest.mark.parametrize("certificates", ["explicit", "implicit"])
def test_a_written_capture_replays_with_its_chain_and_its_list(obusim, certificates):
    settings = {**GENERATED, "traffic.certificates": certificates, "traffic.own_beacon_hz": 0}
    first = obusim.run("huang", settings={**settings, "traffic.revocation_entries": 300, "output.pcap": True})
    files = {
        "traffic.file": "air.pcap",
        "security.trust_anchors": "ca.oer",
        "security.revocation_lists": "ca.crl",
    }
    again = obusim.run("capture", "huang", settings={key: first.out / name for key, name in files.items()})
    outcomes = [row["outcome"] for row in first.received if row["outcome"] != "in_flight"]
    assert [row["outcome"] for row in again.received][: len(outcomes)] == outcomes
    assert REVOKED in outcomes
    table = [run.summary["area"]["memories"]["revocation_table"] for run in (first, again)]
    assert table[0] == table[1]


def test_the_cipher_is_the_bottleneck_if_the_queue_overflows_while_it_expands_seeds(obusim):
    settings = {
        "traffic.certificates": "implicit",
        "traffic.neighbours": 100,
        "run.crypto": "none",
        "run.duration_s": 1,
    }
    result = obusim.run("huang", settings={**settings, "traffic.revocation_entries": 20_000})
    assert result.summary["rx"]["outcomes"]["queue_full"] > 0 and result.summary["bottleneck"] == "cipher"
    assert "linkage seeds" in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    "settings", [{}, {"engine.count": 2}, {"queue.lookahead": 1}, {"queue.policy": "newest"}]
)
def test_a_ticket_waits_for_the_ca_that_the_message_before_it_brings(obusim, firmware, settings):
    root = pki.root()
    issuer = pki.authority(root)
    senders = [
        pki.ticket(root),
        pki.ticket(issuer, issuer),
        pki.ticket(issuer),
        pki.ticket(pki.authority(root)),
    ]
    at_once = b"".join(one.sign(32, bytes(40), pki.NOW_S, attach=True) for one in senders)
    files = {**settings_for(obusim, [root], [], []), "traffic.file": obusim.write("burst.coer", at_once).name}
    result = obusim.run("huang", settings={**files, **firmware, **settings})
    assert [row["outcome"] for row in result.received] == [OK, OK, OK, UNKNOWN]


def test_a_certificate_past_the_stated_size_is_refused(obusim):
    huge = pki.Holder(permissions=[b"\x00" + pki.integer(32)] * 30_000, below=1)
    assert "anchor0.oer" in refusal(obusim, [huge])


def script_of_revoked_senders(obusim):
    rows = [
        "0,a,explicit,",
        "50,b,implicit,",
        "100,c,explicit,revoked",
        "150,d,implicit,revoked",
        "200,c,digest,revoked",
    ]
    return {"traffic.file": obusim.write("script.csv", "\n".join(["time_ms,sender,kind,fault", *rows]))}


def test_a_script_revokes_either_kind_of_certificate(obusim, firmware):
    result = obusim.run("script", settings={**script_of_revoked_senders(obusim), **firmware})
    assert [row["outcome"] for row in result.received] == [OK, OK, REVOKED, REVOKED, "unknown_signer"]


@pytest.mark.parametrize("checks", [{}, {"security.checks": []}])
def test_the_first_releases_firmware_passes_no_revoked_message(obusim, checkout, checks):
    settings = {
        **script_of_revoked_senders(obusim),
        "controller.firmware": checkout / "tests/releases/0.1/firmware.hex",
    }
    result = obusim.run("script", settings=settings | checks)
    assert [row["outcome"] == OK for row in result.received] == [True, True, False, False, False]


def test_memory_follows_the_stated_layouts_and_is_zero_without_a_list(obusim):
    def memories(certificates, entries):
        settings = {"traffic.certificates": certificates, "traffic.revocation_entries": entries}
        return obusim.run(settings={**settings, "run.duration_s": 0.001}).summary["area"]["memories"]

    def growth(certificates):
        return (
            memories(certificates, 9000)["revocation_table"]
            - memories(certificates, 3000)["revocation_table"]
        )

    assert memories("explicit", 0)["revocation_table"] == 0
    assert memories("explicit", 8)["cache"] > memories("explicit", 0)["cache"]
    # Tables are three quarters full. A row is a list's number and an id or a value.
    assert growth("explicit") == 6000 * 4 // 3 * (8 + 80)
    assert growth("implicit") == 6000 * (8 + 16 + 16 + 8 + 2 * (16 + 128)) + 2 * 6000 * 21 * 4 // 3 * (8 + 72)
