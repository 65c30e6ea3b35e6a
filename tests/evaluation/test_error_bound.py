from dataclasses import replace

import numpy as np
import pytest

from cape_model.evaluation.error_bound import Evidence


def evidence(confidences, is_wrong, originals=None, laxest=0.7):
    originals = np.arange(len(confidences)) if originals is None else np.array(originals)
    return Evidence(np.array(confidences, float), np.array(is_wrong, bool), originals, laxest)


def flawless(count):
    return evidence(np.linspace(0.75, 0.99, count), [False] * count)


@pytest.mark.parametrize(("wrong", "needed"), [(0.05, 59), (0.1, 29), (0.01, 299)])
def test_a_flawless_set_needs_the_binomial_minimum(wrong, needed):
    assert flawless(needed).threshold_for(wrong) == 0.7
    assert flawless(needed - 1).threshold_for(wrong) is None


def test_the_threshold_stops_just_above_the_mistakes():
    confidences = [0.95] * 60 + [0.8123] * 10 + [0.72] * 500
    is_wrong = [False] * 60 + [True] * 10 + [False] * 500
    assert evidence(confidences[:70], is_wrong[:70]).threshold_for(0.05) == 0.813
    assert evidence(confidences, is_wrong).threshold_for(0.05) == 0.7


def test_one_sure_mistake_is_outweighed_by_enough_answers():
    assert evidence(np.linspace(1, 0.7, 400), np.arange(400) == 0).threshold_for(0.05) == 0.7


def test_copies_add_nothing():
    copied = evidence(np.tile(flawless(20).confidences, 10), [False] * 200, np.arange(200) % 20)
    assert copied.threshold_for(0.05) is None
    assert copied.shortfall(0.05) == flawless(20).shortfall(0.05) == (40, False)


def test_a_mistake_that_is_often_repeated_counts_as_often():
    once = evidence([0.9] * 100, np.arange(100) == 99)
    often = evidence([0.9] * 130, np.arange(130) >= 99, np.arange(130).clip(max=99))
    assert (once.threshold_for(0.05), often.threshold_for(0.05)) == (0.7, None)


def test_the_shortfall_counts_requests_that_are_not_resolved():
    half = evidence([0.9, np.nan] * 20, [False] * 40)
    assert half.shortfall(0.05).requests == pytest.approx(2 * 59 - 40, abs=2)
    assert evidence([np.nan] * 5, [True] * 5).shortfall(0.05) == (59, True)


def test_no_number_of_requests_helps_a_system_that_errs_too_often():
    more, must_be_right = evidence([0.9] * 20, np.arange(20) < 2).shortfall(0.05)
    assert must_be_right
    mended = evidence([0.9] * (20 + more), np.arange(20 + more) < 2)
    assert mended.threshold_for(0.05) == 0.7


LEVELS = np.linspace(0.7, 1, 30, endpoint=False) + 0.005
RISKS = {  # The chance that an answer of each level of confidence is wrong.
    "just too high throughout": np.full(30, 0.101),
    "falling with confidence": np.linspace(0.3, 0, 30),
    "worst at the top": np.where(LEVELS > 0.95, 0.4, 0.06),
}


def simulated(risks, count, random, *, copies):
    """Return the thresholds' true shares of mistakes, NaN where none was given."""
    shares = []
    for _ in range(300):
        levels = random.integers(len(LEVELS), size=count)
        originals = np.repeat(np.arange(count), random.integers(1, copies + 1, size=count))
        luck = random.random(count)[originals]
        has_its_own = random.random(len(originals)) < 0.2  # Repeats mostly fail together.
        luck = np.where(has_its_own, random.random(len(originals)), luck)
        drawn = evidence(LEVELS[levels][originals], luck < risks[levels][originals], originals)
        threshold = drawn.threshold_for(0.1)
        shares.append(np.nan if threshold is None else risks[threshold <= LEVELS].mean())
    return np.array(shares)


@pytest.mark.parametrize("copies", [1, 8])
@pytest.mark.parametrize("shape", RISKS)
def test_the_bound_fails_in_at_most_one_calibration_in_twenty(shape, copies):
    shares = simulated(RISKS[shape], 250, np.random.default_rng(0), copies=copies)
    assert (shares > 0.1).mean() <= 0.05
    if shape == "falling with confidence":
        assert np.isfinite(shares).mean() > 0.25  # It does not keep the bound by refusing.


def test_it_would_fail_more_often_if_repeats_were_taken_for_new_requests(monkeypatch):
    choose = Evidence.threshold_for

    def naively(self, wrong):
        return choose(replace(self, originals=np.arange(len(self.originals))), wrong)

    monkeypatch.setattr(Evidence, "threshold_for", naively)
    shares = simulated(RISKS["just too high throughout"], 60, np.random.default_rng(0), copies=8)
    assert (shares > 0.1).mean() > 0.1
