"""The repositories, and what is read from each once for all the fits and measurements."""

import logging
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from benchmarks.builtin.forecast import VersionSample, sample_versions
from faultcast.bot.workspace.opening import Source, Workspace, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.output import staged
from faultcast.mining.versions.parsing import FactStore
from faultcast.models.training.samples import Sample, take_sample

log = logging.getLogger(__name__)

Kept = TypeVar("Kept")

_BY_LANGUAGE = {
    "Java": """jhy+jsoup google+gson mockito+mockito netty+netty apache+commons-lang
    apache+commons-compress apache+zookeeper apache+activemq apache+kafka
    mybatis+mybatis-3 AsyncHttpClient+async-http-client ReactiveX+RxJava google+guice
    apache+commons-math apache+maven AntennaPod+AntennaPod resilience4j+resilience4j
    spring-projects+spring-petclinic traccar+traccar triplea-game+triplea JabRef+jabref""",
    "Kotlin": "detekt+detekt ktorio+ktor kotest+kotest square+okhttp Kotlin+kotlinx.coroutines",
    "Python": "pytest-dev+pytest scrapy+scrapy pylint-dev+pylint python+mypy pydata+xarray",
    "JavaScript": "eslint+eslint mochajs+mocha",
    "TypeScript": "vuejs+core ReactiveX+rxjs",
    "Go": "grpc+grpc-go gohugoio+hugo rclone+rclone junegunn+fzf syncthing+syncthing",
    "C#": """NLog+NLog MassTransit+MassTransit akkadotnet+akka.net dotnet+BenchmarkDotNet
    jstedfast+MailKit""",
    "C": "redis+redis libuv+libuv",
    "C++": "fmtlib+fmt facebook+rocksdb catchorg+Catch2",
    "Rust": "tokio-rs+tokio actix+actix-web rust-lang+cargo alacritty+alacritty hyperium+hyper",
}
POOL = tuple(name for names in _BY_LANGUAGE.values() for name in names.split())


class Mined(Struct, frozen=True):
    dataset: Dataset
    sample: Sample


class Clones(Struct, frozen=True):
    """What is read from them is kept in `out`, so use a new one once the code has changed."""

    folder: Path  # holds each as OWNER+NAME
    out: Path

    def mined(self, name: str) -> Mined:
        def mine(opened: Workspace) -> Mined:
            dataset = build_dataset(opened.repository, opened.until, opened.options)
            return Mined(dataset, take_sample(opened.repository, dataset, opened.options.scope))

        return self.kept("mined", name, mine)

    def versions(self, name: str) -> list[VersionSample]:
        return self.kept(
            "versions",
            name,
            lambda it: sample_versions(
                FactStore(it.repository, it.options), self.mined(name).dataset
            ),
        )

    def kept(self, kind: str, name: str, make: Callable[[Workspace], Kept]) -> Kept:
        def read() -> Kept:
            with open_workspace(Source(self.folder / name)) as opened:
                return make(replace(opened, options=replace(opened.options, cache=Cache())))

        return keep(self.out / kind / f"{name}.pickle", read)


def keep(path: Path, make: Callable[[], Kept]) -> Kept:
    if not path.exists():
        log.info(f"Making {path}.")
        content = pickle.dumps(make())
        with staged(path.parent) as stage:
            (stage / path.name).write_bytes(content)
    return pickle.loads(path.read_bytes())
