"""Compute a stored result again: a table or figure of the paper, or a study of our own.

With no NAME, list them. The result goes to NAME.csv, NAME.json and NAME.png in the output folder.
"""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any


def configure(parser: ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("name", nargs="?", metavar="NAME")
    add = parser.add_argument
    add("--out", type=Path, default=Path("reproduced"), metavar="DIR", help="default: %(default)s")
    add("--overwrite", action="store_true", help="replace files of the same name there")
    add("--full", action="store_true", help="use the published size; this may need a cluster")
    add("--cases", type=int, metavar="N", help="run N cases a cell, or N resamples")
    add(
        "--only",
        type=_condition,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="run only the cells with this condition, such as n=40; repeat it for another key",
    )
    add("--seed", type=int, default=0, metavar="N", help="default: 0, as in the stored runs")
    add("--checkpoint", type=Path, metavar="DIR", help="keep progress here, and resume from it")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, default=-1, metavar="N", help="threads; default: every core")
    add("--engines", type=int, metavar="N", help="start N ipyparallel engines on this machine")
    add("--cluster", type=Path, metavar="FILE", help="an ipyparallel cluster's client JSON file")


def run(arguments: Namespace) -> int:
    """Run the recipe, and write its table, record and picture."""
    import matplotlib

    from ..base.wording import check_count
    from ..studies import reproduce
    from ..studies.reproduce.recipes import recipe, title
    from ..studies.reproduce.stored import claim

    name = arguments.name
    overwrite = arguments.overwrite
    if name is None:
        width = max(map(len, reproduce.names()))
        print("\n".join(f"{each:{width}}  {title(each)}" for each in reproduce.names()))
        return 0
    recipe(name)  # refuses an unknown name
    seed = check_count("--seed", arguments.seed, 0)
    only = dict(arguments.only)
    if len(only) < len(arguments.only):
        raise ValueError("--only takes one value for each key. Run the command once for each.")
    # Refuse a bad output folder now, rather than after the work.
    picture, *_ = claim(arguments.out, name, (".png", ".csv", ".json"), overwrite=overwrite)
    TemporaryFile(dir=picture.parent).close()

    with _client(arguments) as client:
        result = reproduce.run(
            name,
            full=arguments.full,
            cases=arguments.cases,
            only=only,
            random_state=seed,
            n_jobs=arguments.jobs,
            client=client,
            checkpoint=arguments.checkpoint,
            announce=lambda line: print(line, file=sys.stderr),
        )
    matplotlib.use("agg")
    files = result.save(arguments.out, overwrite=overwrite, picture=True)
    print(result)
    _print_published(result)
    print("Wrote", ", ".join(map(str, files)))
    return 0


def _print_published(result: Any) -> None:
    from ..base.result import number
    from ..studies.reproduce import compare, load_published
    from ..studies.reproduce.published import FILES

    if (name := result.record["name"]) not in FILES:
        return
    if "keys" not in result.record:
        print("\nIn the paper:", load_published(name).to_string(), sep="\n")
        return
    if result.table["n_cases"].min() < 2:
        print("\nOne case is too few to compare with the paper.")
        return
    both = compare(result)
    odd = both[both["differs"]].drop(columns="differs")
    print(f"\n{len(odd)} of {len(both)} values differ from the paper's beyond chance and rounding.")
    if len(odd):
        print(odd.to_string(index=False, float_format=number))


def _condition(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write KEY=VALUE, such as n=40, not {text!r}")
    return key.strip(), value.strip()


@contextmanager
def _client(arguments: Namespace) -> Iterator[Any]:
    if arguments.engines is not None:
        from ..parallel import local_cluster

        with local_cluster(arguments.engines) as client:
            yield client
    elif arguments.cluster is not None:
        from ipyparallel import Client

        file = arguments.cluster.expanduser().resolve(strict=True)
        try:
            client = Client(str(file))
        except (KeyError, ValueError) as error:
            raise ValueError(f"{file} is not an ipcontroller-client.json: {error!r}") from None
        with closing(client):
            yield client
    else:
        yield None
