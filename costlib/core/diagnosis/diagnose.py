"""All the findings on a run, with the cures that were seen to help."""

from dataclasses import replace
from functools import partial

from costlib.core.data.dataset import Dataset
from costlib.core.descent.run import Run, checked_run
from costlib.core.diagnosis.causes import causes
from costlib.core.diagnosis.course import course
from costlib.core.diagnosis.cures import Attempt, Cures, rerun
from costlib.core.diagnosis.evidence import survey
from costlib.core.diagnosis.finding import SUCCESSES, Finding, changes_problem, without_schedule
from costlib.core.diagnosis.generalisation import explains_little, ignored_class, overfitting
from costlib.core.diagnosis.nonlinear import settled, stuck, symmetric
from costlib.core.diagnosis.own_loss import hopeless, misplaced


def diagnose(run: Run, *, held_out: Dataset | None = None) -> list[Finding]:
    """The verdict on the run first, then what in the data or the objective lies behind it."""
    run = checked_run(run) if held_out is None else checked_run(run).tried_on(held_out)
    attempt = partial(rerun, run)
    return [*with_cures(run, describe(run), attempt), *filter(None, [overfitting(run, attempt)])]


def describe(run: Run) -> list[Finding]:
    """Quicker than `diagnose`: each `fix` is only a guess, and overfitting is not looked for."""
    return [replace(f, fix=without_schedule(f.fix, run.settings)) for f in _findings(run)]


def _findings(run: Run) -> list[Finding]:
    fault = hopeless(run)
    if alike := run.status != "converged" and symmetric(run):
        return [*filter(None, [alike, fault])]
    at_rest = None if fault and fault.kind != "unbounded" else stuck(run, survey(run))
    if fault:
        return [*filter(None, [at_rest, fault, misplaced(run)])]
    at_rest = at_rest or settled(run)
    verdict, *remarks = [at_rest] if at_rest else course(run)
    worth = explains_little(run) if verdict.kind in SUCCESSES else None
    behind = causes(run, is_on_a_slope=not at_rest)
    return [*filter(None, [verdict, worth, *remarks, *behind, ignored_class(run), misplaced(run)])]


def with_cures(run: Run, findings: list[Finding], attempt: Attempt) -> list[Finding]:
    verdict, *others = findings
    if run.status == "converged" and all(changes_problem(f.fix) or not f.fix for f in findings):
        return findings
    if verdict.kind == "flat" or run.verdict.best.is_unbounded:
        return findings
    cures = Cures(run, attempt)
    if verdict.kind == "settled":
        verdict = replace(verdict, fix=cures.if_it_helps(verdict.fix))
    elif run.status != "converged":
        cure = cures.first(verdict.fix)
        verdict = replace(verdict, fix=cure, is_incurable=not cure)
    tried = [verdict] + [
        each if changes_problem(each.fix) else replace(each, fix=cures.if_it_helps(each.fix))
        for each in others
    ]
    if verdict.is_incurable:
        # Another problem is no cure for this one, and must not be all that is on offer.
        return [replace(each, fix={}, alternatives=()) for each in tried]
    return tried
