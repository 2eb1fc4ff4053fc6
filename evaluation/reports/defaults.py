"""Making a report's winner the collection's default."""

from corpus.errors import InputError
from corpus.models import User
from evaluation.lessons.adoption import can_run, retune
from evaluation.models import Report
from evaluation.reports.contestants import GroupContestant, RunContestant, contestants_in
from extraction.runs.starting import make_default
from groups.store.ranking import default_method


def standing_of(report: Report, number: int) -> str:
    """Either "default" or "eligible"; empty for an upload, or a run that is gone or outdated."""
    match contestants_in(report.collection, report.member_kind).get(report.choices[number]):
        case RunContestant(run=run) if can_run(run):
            return "default" if run.is_default else "eligible"
        case GroupContestant(scope=scope, method=method):
            return "default" if default_method(scope) == method.name else "eligible"
    return ""


def make_contestant_default(report: Report, choice: str, user: User | None = None) -> str:
    """Returns its name."""
    known = contestants_in(report.collection, report.member_kind)
    match known.get(choice) if choice in report.choices else None:
        case RunContestant(run=run):
            make_default(run)
        case GroupContestant(method=method):
            retune(report.collection, f"{method.label} by default", user, method=method.name)
        case _:
            raise InputError("Only a method of this report that runs here can be the default.")
    return known[choice].name
