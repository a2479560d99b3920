"""Check everything that a saved solution states."""

import math
from dataclasses import replace
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any

from fairexact.check import parity
from fairexact.check.data import check_against_data
from fairexact.check.instance import COUNTED, Instance, read_instance, read_table
from fairexact.check.multipliers import (
    Multipliers,
    check_bound,
    lower_bound,
    optimal_rates,
    priced_cells,
    read_multipliers,
)
from fairexact.check.reading import fields, fraction, require, require_equal, share, texts, typed
from fairexact.check.rules import Accepted, check_fair_rule, gap_of
from fairexact.check.search import fair_rule_beats

_KEYS = (
    *("format", "version", "status", "problem", "loss", "infimum", "unconstrained_loss", "gap"),
    *("dpp", "optimal_rates", "population_bound", "condition_star", "threshold_rule", "rule"),
    *("rates", "certificate", "baseline", "checks", "source", "cells"),
)


def check_solution(document: dict[str, Any], data: object = None) -> None:
    """Raise `Rejected` unless the document is true, and about `data` if that is given."""
    fields(document, "the solution", *_KEYS)
    known = (
        document["format"] == "fairexact-solution"
        and typed(document["version"], int, "version") == 1
    )
    require(known, "the format or version is unknown")
    instance = read_instance(document["problem"], document["cells"])
    unrestricted = replace(instance, deterministic=False, blind=False)

    accepted: list[Accepted] = []
    if document["status"] == "optimal":
        accepted = check_fair_rule(instance, document["rule"], document["loss"])
    else:
        require(document["rule"] is None and document["loss"] is None, "only an optimum has a rule")
    if instance.fairness == "predictive_parity":
        _check_parity(instance, document, accepted)
    else:
        _require_null(document, "infimum", "dpp", "condition_star", "threshold_rule")
        (_check_search if instance.deterministic else _check_multipliers)(instance, document)

    if instance.deterministic or instance.blind:
        _check_optimum(unrestricted, document["baseline"], "the baseline")
    else:
        _require_null(document, "baseline")
    bayes = lower_bound(unrestricted, {}, priced_cells(unrestricted, {}))
    require_equal(document["unconstrained_loss"], bayes, "unconstrained_loss")
    _check_rates(instance, document, accepted)
    _check_record(document)
    if data is not None:
        check_data(document, data)


def check_data(document: dict[str, Any], data: object) -> None:
    """Raise `Rejected` unless a true document is about these cells."""
    bounded = document["population_bound"] is not None
    check_against_data(read_table(document["cells"]), read_table(data), bounded)


def _require_null(document: dict[str, Any], *keys: str) -> None:
    for key in keys:
        require(document[key] is None, f"{key} does not apply to this problem")


def _certificate(document: dict[str, Any], method: str, *members: str) -> list[Any]:
    stated, *values = fields(document["certificate"], "the certificate", "method", *members)
    require(stated == method, f"this problem needs a certificate by {method}")
    return values


def _check_optimum(instance: Instance, value: object, where: str) -> tuple[Fraction, Multipliers]:
    loss, rule, stated = fields(value, where, "loss", "rule", "multipliers")
    check_fair_rule(instance, rule, loss)
    multipliers = read_multipliers(instance, stated)
    check_bound(instance, multipliers, fraction(loss, where))
    return fraction(loss, where), multipliers


def _check_multipliers(instance: Instance, document: dict[str, Any]) -> None:
    require(document["status"] == "optimal", "the status is wrong: an optimum exists")
    stated, ends = _certificate(document, "multipliers", "multipliers", "rate_ends")
    loss = fraction(document["loss"], "loss")
    priced = check_bound(instance, read_multipliers(instance, stated), loss)

    proofs_needed = 2 if instance.blind and document["optimal_rates"] is not None else 0
    require(len(typed(ends, list, "rate_ends")) == proofs_needed, "rate_ends has the wrong length")
    if document["optimal_rates"] is None:
        return
    common = len(instance.rates) == 1 and not instance.tolerance and instance.rate is None
    require(common, "optimal_rates does not apply to this problem")
    rates = [
        share(rate, "an optimal rate")
        for rate in typed(document["optimal_rates"], list, "optimal_rates")
    ]
    require(len(rates) == 2, "optimal_rates must be a pair")
    if not instance.blind:
        require(rates == optimal_rates(instance, priced), "optimal_rates is not the true interval")
        return
    # At each end the loss is optimal, and a bound that is tight there rises beyond it.
    for rate, end, sign in zip(rates, ends, (1, -1), strict=True):
        there, multipliers = _check_optimum(
            replace(instance, rate=rate), end, "an end of the rates"
        )
        proved = there == loss and sign * sum(multipliers.values()) > 0
        require(proved, "optimal_rates is not proved to be the true interval")


def _check_search(instance: Instance, document: dict[str, Any]) -> None:
    _certificate(document, "search")
    _require_null(document, "optimal_rates")
    if document["status"] == "optimal":
        beaten = fair_rule_beats(instance, fraction(document["loss"], "loss"))
        require(not beaten, "the rule is not optimal: a fair deterministic rule has a lower loss")
    else:
        true = document["status"] == "infeasible" and not fair_rule_beats(instance, None)
        require(true, "the status is wrong")


def _check_parity(instance: Instance, document: dict[str, Any], accepted: list[Accepted]) -> None:
    (pieces,) = _certificate(document, "precisions", "pieces")
    _require_null(document, "optimal_rates")
    status, start, end = parity.status_and_range(instance)
    require(document["status"] == status, f"the status is wrong: it is {status}")
    infimum = instance.rejecting_all if status == "not_attained" else None
    require_equal(document["infimum"], infimum, "infimum")
    require(
        document["condition_star"] is parity.condition_star(instance), "condition_star is wrong"
    )
    if status != "optimal":
        require(pieces == [], "only an optimum has pieces")
        _require_null(document, "dpp", "threshold_rule")
        return
    parity.check_pieces(instance, pieces, accepted, start, end)
    require_equal(document["dpp"], Fraction(0), "dpp")
    # The rule accepts the most mass at its precision. That is a threshold rule just when the
    # precision is not under the group's base rate.
    thresholds = (accepted[0].rate("precision") or 0) >= parity.highest_base_rate(instance)
    require(document["threshold_rule"] is thresholds, "threshold_rule is wrong")


def _check_rates(instance: Instance, document: dict[str, Any], accepted: list[Accepted]) -> None:
    names = (*COUNTED, "precision")
    by_group = {own.group.name: own for own in accepted}
    for entry in typed(document["rates"], list, "rates"):
        group, *stated = fields(entry, "an entry of rates", "group", *names)
        require(typed(group, str, "a group") in by_group, "rates has an unknown or repeated group")
        own = by_group.pop(group)
        for name, value in zip(names, stated, strict=True):
            require_equal(value, own.rate(name), f"the {name} of group {group!r}")
    require(not by_group, "rates leaves out a group")
    gap = gap_of(instance, accepted) if accepted else None
    require_equal(document["gap"], gap, "gap")
    require_equal(document["population_bound"], _dkw_bound(instance, gap), "population_bound")


def _dkw_bound(instance: Instance, gap: Fraction | None) -> Fraction | None:
    table = instance.table
    sampled = table.by_score and table.weighting == "rows" and len(table.groups) > 1
    if gap is None or not sampled or instance.fairness in ("none", "predictive_parity"):
        return None
    sizes = [sorted(group.size(rate) for group in table.groups) for rate in instance.rates]
    if not all(own[0] for own in sizes):
        return None
    with localcontext(prec=50):
        logarithm = Decimal(40 * len(sizes) * len(table.groups)).ln()
        worst = max(
            (logarithm / (2 * a)).sqrt() + (logarithm / (2 * b)).sqrt() for a, b, *_ in sizes
        )
    return Fraction(min(10_000, math.ceil(10_000 * (gap + Fraction(worst)))), 10_000)


def _check_record(document: dict[str, Any]) -> None:
    """`checks` and `source` tell how the file was made. Only their form can be checked."""
    for entry in typed(document["checks"], list, "checks"):
        name, ran, detail = fields(entry, "a check", "name", "ran", "detail")
        texts([name, detail], "a check")
        typed(ran, bool, "a check's 'ran'")
    name, flags, notes, warnings = fields(
        document["source"], "source", "name", "flags", "notes", "warnings"
    )
    texts([] if name is None else [name], "source.name")
    typed(flags, dict, "source.flags")
    texts(notes, "source.notes")
    texts(warnings, "source.warnings")
