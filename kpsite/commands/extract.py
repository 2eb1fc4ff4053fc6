"""`kpsite extract`: the keyphrases of each document in some files."""

import argparse
import gc
from collections.abc import Iterable, Iterator
from dataclasses import fields

from common.errors import InputError
from corpus.readers.record import Record
from extraction.methods import DEFAULT_METHOD, METHODS, Method, Result, Settings
from extraction.methods.base import COMMON_OPTIONS
from kpsite.commands import output
from kpsite.commands.inputs import Inputs, add_files_argument, source_of

HEADER = ("id", "rank", "phrase", "score", "reason")
METAVARS = {"top": "N|auto", "stop_phrases": "FILE", "vectors_file": "FILE"}
MOST_JOBS = 64
# Extraction makes many small objects and few cycles. At the usual 700, looking for them costs 4%.
OBJECTS_BETWEEN_COLLECTIONS = 100_000


def configure(parser: argparse.ArgumentParser) -> None:
    add_files_argument(parser)
    parser.add_argument(
        "--method", choices=METHODS, default=DEFAULT_METHOD, help=f"default: {DEFAULT_METHOD}"
    )
    for option in fields(Settings):
        choices = list(filter(None, option.metadata["choices"] or ()))
        default = f" Default: {option.default}." if option.default not in ("", ()) else ""
        parser.add_argument(
            _flag(option.name),
            metavar=METAVARS.get(option.name) or "|".join(choices) or "N",
            help=option.metadata["help"] + default,
        )
    parser.add_argument(
        "--train",
        action="append",
        metavar="FILE",
        help="documents for a method that learns from a collection; by default, the input's own",
    )
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes to use")
    output.add_format_option(parser)


def run(args: argparse.Namespace) -> int:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    method, inputs = METHODS[args.method], Inputs.from_args(args)
    settings = _settings(args, method)
    if not 1 <= args.jobs <= MOST_JOBS:
        raise InputError(f"--jobs must be from 1 to {MOST_JOBS}.")
    training = Inputs(args.train, inputs.choices) if args.train else None
    records, model = _fit(method, settings, inputs, training)
    if args.jobs == 1:
        results = method.extract(records, settings, model)
    else:
        from extraction.library import extract_in_parallel

        results = extract_in_parallel(method, records, settings, model, args.jobs)
    output.print_results(map(_announced, results), args.format, HEADER, _rows)
    return inputs.status or (training.status if training else 0)


def _fit(
    method: Method, settings: Settings, inputs: Inputs, training: Inputs | None
) -> tuple[Iterable[Record], bytes | None]:
    """The records to extract from, and the model to do it with."""
    if not method.needs_fit(settings):
        if training:
            raise InputError(f"With these settings {method.label} learns nothing from --train.")
        return inputs, None
    if method.needs_gold and not training:
        raise InputError(f"{method.label} needs --train FILE: other documents, with keyphrases.")
    examples = list(training or inputs)
    records = list(inputs) if training else examples
    if method.needs_gold:
        learned = {example.text for example in examples if example.keyphrases}
        if seen := sum(record.text in learned for record in records):
            output.say(f"{method.label} is learning from {seen} of the documents that it will rank")
    return records, method.fit(examples, settings, [example.keyphrases for example in examples])


def _flag(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"


def _settings(args: argparse.Namespace, method: Method) -> Settings:
    given = {o.name: value for o in fields(Settings) if (value := getattr(args, o.name))}
    if unused := sorted(given.keys() - {*COMMON_OPTIONS, *method.options, "seed"}):
        raise InputError(f"{method.label} does not take {' or '.join(map(_flag, unused))}.")
    if "stop_phrases" in given:
        try:
            given["stop_phrases"] = source_of(args.stop_phrases, args).text()
        except InputError as error:
            raise InputError(f"{args.stop_phrases}: {error}") from error
    return Settings.from_dict(given)


def _announced(result: Result) -> output.Result:
    if result.notice:
        output.say(f"{result.id}: {result.notice}")
    return result.to_dict()


def _rows(result: output.Result) -> Iterator[output.Row]:
    for rank, keyphrase in enumerate(result["keyphrases"], 1):
        yield result["id"], rank, keyphrase["phrase"], keyphrase["score"], keyphrase["reason"]
