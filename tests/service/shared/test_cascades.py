from tests.support.service import wait_for
from tests.support.tiers import TIERS, teaching_events, told


def chain(recall):
    return {
        "chains": {"all": {"stages": [{"cascade": {"stages": TIERS, "recall": recall}}], "on_fail": "reject"}}
    }


def whys(site, events):
    seen = len(site.read("verdicts"))
    site.send(*events)
    return {
        verdict["stages"][0]["details"]["why"] for verdict in site.read("verdicts", seen + len(events))[seen:]
    }


def test_a_calibration_outlives_a_restart_belongs_to_its_version_and_alerts_when_it_breaks(site):
    good = [told(number, 0.9, "pass") for number in range(20)]
    with site.running(**chain(0.9)):
        assert "learning" in whys(site, teaching_events())
    assert site.read("learning", 1)[-1]["lesson"]["threshold"] < 0.5
    with site.running(**chain(0.91)):
        assert whys(site, good) == {"learning"}
    with site.running(**chain(0.9)):
        assert "safe" in whys(site, good)
        whys(site, [told(number, 0.9, "fail") for number in range(150)])
        [alert] = wait_for(
            lambda: [each for each in site.read("drift") if each["signal"] == "cascade_recall"]
        )
        assert whys(site, good) == {"fallback"}
    assert (alert["stream"], alert["before"]) == ("all/cascade", 0.9)
    assert alert["after"] < 0.5
    assert alert["examples"]
