import numpy as np
import pytest
from scipy import stats

from evaluation.statistics import (
    PairedTest,
    compare,
    holm,
    interval,
    leaderboard,
    resampled_means,
    verdict,
)

BASE = np.random.default_rng(1).uniform(0.2, 0.6, 80)
NOISE = np.random.default_rng(2).normal(0, 0.05, 80)


def words_for(*columns):
    scores = np.column_stack(columns)
    return verdict(leaderboard(scores), ["A", "B", "C"], "f1@10", len(scores))


def test_normal_differences_get_scipys_paired_t_test():
    found = compare(BASE + NOISE + 0.01, BASE)
    assert found.test == "paired t-test"
    assert found.p == pytest.approx(stats.ttest_rel(BASE + NOISE + 0.01, BASE).pvalue)
    assert found.normality_p == pytest.approx(stats.shapiro(NOISE).pvalue)


def test_skewed_differences_get_scipys_wilcoxon():
    better = BASE + 40 * NOISE**2 - 0.05
    found = compare(better, BASE)
    assert found.test == "Wilcoxon"
    assert found.p == pytest.approx(stats.wilcoxon(better, BASE).pvalue)


def test_a_few_tied_differences_get_scipys_exact_wilcoxon():
    differences = [0.1, 0.1, 0, -0.1, 0.1, 0.1, 0.9]
    found = compare(differences, np.zeros(7))
    assert (found.test, found.p) == ("Wilcoxon", pytest.approx(stats.wilcoxon(differences).pvalue))


def test_nothing_is_tested_without_a_difference_or_with_few_items():
    assert compare(BASE, BASE) == compare([1, 1], [0, 0]) == PairedTest()


def test_a_constant_difference_is_no_error():
    assert compare(np.full(12, 0.3), np.full(12, 0.1)).p < 0.01


def test_holm_multiplies_by_the_tests_that_are_left_and_keeps_the_order():
    assert holm([0.04, None, 0.01, 0.03, 0.9]) == pytest.approx([0.09, None, 0.04, 0.09, 0.9])


def test_the_bootstrap_interval_agrees_with_scipys_and_repeats():
    theirs = stats.bootstrap([BASE], np.mean, method="percentile", rng=0).confidence_interval
    assert interval(resampled_means(BASE)) == pytest.approx(list(theirs), abs=0.004)
    assert interval(resampled_means(BASE)) == interval(resampled_means(BASE))


def test_the_verdict_says_whether_the_lead_is_significant():
    assert "B leads A by 10.0 points of F1@10, which is significant" in (
        words_for(BASE, BASE + NOISE - NOISE.mean() + 0.1)
    )
    assert "not significant" in words_for(BASE, BASE + NOISE - NOISE.mean() + 0.002)
    assert "level" in words_for(BASE, BASE)
    assert "too few items" in words_for(BASE[:3], BASE[:3] + 0.1)


def test_the_verdict_names_a_third_method_that_is_not_clearly_beaten():
    erratic = BASE + 20 * (NOISE - NOISE.mean()) - 0.02
    assert words_for(BASE, BASE - 0.01, erratic).endswith("Its lead over C is not.")
