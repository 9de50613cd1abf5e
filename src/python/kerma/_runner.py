"""The runner, with one method for each command."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import pandas as pd

from . import _core
from ._images import is_image
from ._inputs import Document, Inputs, Number, Path, choice, path_of
from ._outcome import Outcome
from ._phantom import Phantom
from ._result import Result, load
from ._worker import ProgressChoice, Worker, warn

if TYPE_CHECKING:
    from typing_extensions import Self

Table = Path | pd.DataFrame
ADestination = TypeVar("ADestination", bound=_core.Destination)


def _protocol(
    protocol: Document, phantom: Any, histories: Number | None, seed: int | None, settings: Mapping[str, Any] | None
) -> _core.Protocol:
    inputs = Inputs()
    if isinstance(protocol, Mapping):
        phantom = protocol["phantom"] if phantom is None and isinstance(protocol.get("phantom"), Phantom) else phantom
        made = _core.Protocol.parse(inputs.yaml("", protocol), os.getcwd())
    elif isinstance(protocol, str) and "\n" in protocol:
        made = _core.Protocol.parse(protocol, os.getcwd())
    else:
        made = _core.Protocol.load(path_of(protocol))
    if is_image(phantom) or isinstance(phantom, Mapping) and any(map(is_image, phantom.values())):
        phantom = Phantom(phantom)
    if isinstance(phantom, Phantom):
        made = made.with_phantom(phantom._core)
    elif isinstance(phantom, str | os.PathLike):
        made = made.with_text("phantom", path_of(phantom), "--phantom")
    elif phantom is not None:
        made = made.with_setting(f"phantom={inputs.yaml('phantom', phantom)}", "--phantom")
    for name, value in (("histories", histories), ("seed", seed)):
        if value is not None:
            made = made.with_text(f"run.{name}", inputs.text(name, value), f"--{name}")
    return inputs.changed(made, settings or {})


def _to(request: ADestination, out: Path | None, force: bool) -> ADestination:
    """Sets where a request's files go. Without `out`, they are only returned."""
    request.out, request.force, request.in_memory = None if out is None else path_of(out), force, out is None
    return request


class Runner:
    """Owns the GPU or the CPU threads, and keeps phantoms, tables, beams and CTDI values from one run to the next.

    Each method does what the command of that name does, and takes its options with underscores for hyphens. A mapping
    may stand for a YAML file, and a DataFrame for a table. The paths within them are relative to the working folder.
    A runner makes one call at a time; threads that have a runner each work at once.

    Args:
        backend: "auto" takes the GPU if there is one.
        threads: The number of CPU threads. The default is one for each core.
        progress: Whether to show a bar. The default shows one in a terminal or a notebook. If this is a function, it
            is called with a `Progress` about once a second instead.
        comm: A communicator of mpi4py, among whose ranks each run is shared. All must make the same calls.
        data_folder: The folder of the built-in files, in place of the package's own.
        host_cache_bytes, device_cache_bytes: The sizes of the caches, by default 1 GiB each.
    """

    def __init__(
        self,
        backend: Literal["auto", "gpu", "cpu"] = "auto",
        *,
        threads: int | None = None,
        progress: ProgressChoice = None,
        comm: Any = None,
        data_folder: Path | None = None,
        host_cache_bytes: int | None = None,
        device_cache_bytes: int | None = None,
    ) -> None:
        options = _core.RunnerOptions()
        options.backend = choice("backend", backend, _core.Backend.__members__)
        sizes = {"threads": threads, "host_cache_bytes": host_cache_bytes, "device_cache_bytes": device_cache_bytes}
        for name, size in sizes.items():
            if size is not None:
                setattr(options, name, int(size))
        if data_folder is not None:
            options.data_folder = os.path.abspath(data_folder)
        if comm is not None:
            from mpi4py import MPI

            if MPI.Query_thread() < MPI.THREAD_SERIALIZED:
                raise _core.InputError("comm: kerma calls MPI from a thread of its own; leave mpi4py.rc's threads on")
            options.share_among(comm.py2f())
        self._is_root = options.is_root
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise _core.InputError(f"progress: expected True, False or a function, not {progress!r}")
        self._worker = Worker(options, progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the caches and the GPU's memory. A later call starts afresh."""
        self._worker.close()

    @property
    def is_root(self) -> bool:
        """Whether this process receives the results. Among MPI ranks, only rank 0 does."""
        return self._is_root

    @property
    def uses_gpu(self) -> bool:
        """Whether the runs are on a GPU."""
        return self._worker.call(lambda runner, _: runner.uses_gpu())

    def run(
        self,
        protocol: Document,
        *,
        phantom: Any = None,
        histories: Number | None = None,
        seed: int | None = None,
        set: Mapping[str, Any] | None = None,
        out: Path | None = None,
        force: bool = False,
        resume: bool = False,
    ) -> Result:
        """Simulates a protocol, and returns its result.

        Args:
            protocol: The name of a ready protocol such as "chest", a YAML file or its text, or a mapping.
            phantom: A `Phantom`, or anything from which one can be made, in place of the protocol's.
            histories: The number of photons.
            seed: The seed of the random streams.
            set: New values for dotted keys, as in {"scan.kvp": 100}. None removes a key.
            out: A folder for checkpoints and the result. Without one, nothing is written.
            force: Whether to replace an earlier result in `out`.
            resume: Whether to go on from a checkpoint or a result in `out`.
        """
        made = _protocol(protocol, phantom, histories, seed, set)
        if out is None and resume:
            raise _core.InputError("resume: give the folder to go on from as `out`")
        result = self._worker.call(
            lambda runner, control: (
                runner.run(made, control)
                if out is None
                else runner.run_into(made, path_of(out), force, resume, control)
            )
        )
        return (
            load(out)
            if result is None and out is not None and self.is_root
            else Result(result if self.is_root else None)
        )

    def check(
        self,
        protocol: Document,
        *,
        phantom: Any = None,
        set: Mapping[str, Any] | None = None,
        out: Path | None = None,
        force: bool = False,
    ) -> Outcome:
        """Describes and draws a protocol's scan, without simulating it. `out` is a file for the SVG picture."""
        made, picture = _protocol(protocol, phantom, None, None, set), _to(_core.Destination(), out, force)
        return self._serve(Inputs(), lambda runner, _: _core.check_protocol(runner, made, picture))

    def sweep(
        self,
        sweep: Document,
        *,
        out: Path | None = None,
        html: bool = False,
        cases: Path | None = None,
        task: int | None = None,
        tasks: int | None = None,
    ) -> Outcome:
        """Runs the cases of a sweep that are not yet done in its folder; see docs/sweeps.md.

        The tables are "sweep" and "summary". The default folder is results/NAME, or results/sweep for a mapping.
        """
        inputs = Inputs()
        out = "results/sweep" if out is None and isinstance(sweep, Mapping) else out
        request = inputs.request(_core.SweepRequest(), sweep=sweep, out=out, cases=cases)
        request.html, request.task, request.tasks = html, task, tasks
        return self._serve(inputs, lambda runner, control: _core.run_sweep(runner, request, control), must_succeed=True)

    def exams(
        self,
        inputs: Table | Iterable[Table],
        *,
        out: Path,
        histories: Number | None = None,
        family: Path | None = None,
        regions: Table | None = None,
        columns: Table | None = None,
        key: Path | None = None,
        keep_ids: bool = False,
        protocols: bool = False,
        task: int | None = None,
        tasks: int | None = None,
        force: bool = False,
    ) -> Outcome:
        """Simulates every exam in dose reports or tables; see docs/exams.md.

        The tables are "events", "exams" and "patients". The folder `out` also receives the audit's report.
        """
        held = Inputs()
        request = held.request(
            _core.ExamsRequest(), inputs=inputs, out=out, histories=histories, regions=regions, columns=columns, key=key
        )
        held.request(request, family=family)
        request.keep_ids, request.protocols, request.force = keep_ids, protocols, force
        request.task, request.tasks = task, tasks
        return self._serve(held, lambda runner, control: _core.run_exams(runner, request, control), must_succeed=True)

    def compare(
        self,
        result: Result | Path,
        reference: Result | Table,
        *others: Path,
        tolerance: float | None = None,
        max_error: float | None = None,
        labels: bool = False,
        view: int | None = None,
        source_particle: Literal["after-bowtie", "before-bowtie"] | None = None,
        transmission: float | None = None,
        multiplier: float | None = None,
        cell_offset: int | None = None,
        divided_by: Literal["mass", "voxel", "one"] | None = None,
        relative_to: str | None = None,
        image: str | None = None,
        reference_image: str | None = None,
        tally: Number | Iterable[Number] | None = None,
        map: Table | None = None,
        where: Mapping[str, Any] | None = None,
        column: str | None = None,
        unit: str | None = None,
        match: str | None = None,
        out: Path | None = None,
        force: bool = False,
    ) -> Outcome:
        """Compares a result with another, with MCNP's output or with a table; see docs/compare.md.

        The tables are "comparison" and "comparison_summary", or with `image` "image_summary" and "histogram".
        `is_success` says whether the doses are within `tolerance`, in percent.
        """
        inputs, request = Inputs(), _to(_core.ComparisonRequest(), out, force)
        request.tolerance, request.max_error, request.labels, request.view = tolerance, max_error, labels, view
        request.transmission, request.multiplier, request.cell_offset = transmission, multiplier, cell_offset
        if source_particle is not None:
            request.source_particle = choice("source_particle", source_particle, _core.SourceParticle.__members__)
        if divided_by is not None:
            request.divided_by = choice("divided_by", divided_by, _core.Divisor.__members__)
        request.where = [f"{name}={inputs.text(name, value)}" for name, value in (where or {}).items()]
        inputs.request(request, others=others, relative_to=relative_to, image=image, reference_image=reference_image)
        inputs.request(request, tally=tally, map=map, column=column, unit=unit, match=match)
        with tempfile.TemporaryDirectory(prefix="kerma-") as folder:
            inputs.request(request, **_stored(folder, result=result, reference=reference))
            outcome = self._serve(inputs, lambda runner, _: _core.compare_result(runner, request))
        outcome.text = outcome.text.replace(os.path.join(folder, ""), "")
        return outcome

    def effective(
        self, first: Result | Path, second: Result | Path, *, out: Path | None = None, force: bool = False
    ) -> Outcome:
        """Averages the effective doses of a male and a female result; see docs/doses.md."""
        table = _to(_core.Destination(), out, force)
        with tempfile.TemporaryDirectory(prefix="kerma-") as folder:
            one, other = map(path_of, _stored(folder, first=first, second=second).values())
            return self._serve(Inputs(), lambda runner, _: _core.average_effective_dose(runner, one, other, table))

    def build_database(
        self, plan: Document, *, out: Path, histories: Number | None = None, force: bool = False
    ) -> Outcome:
        """Simulates the entries that the database `out` lacks; see docs/database.md."""
        inputs = Inputs()
        request = inputs.request(_to(_core.DatabaseRequest(), out, force), file=plan, histories=histories)
        return self._serve(inputs, lambda runner, control: _core.build_database(runner, request, control))

    def query_database(
        self,
        database: Path,
        exams: Table | Mapping[str, Any] | list[dict[str, Any]],
        *,
        out: Path | None = None,
        force: bool = False,
    ) -> Outcome:
        """Looks up the doses of a table of exams, or of exams that are mappings of the same columns."""
        inputs = Inputs()
        if isinstance(exams, Mapping | list):
            exams = pd.DataFrame(exams if isinstance(exams, list) else [exams])
        request = inputs.request(_to(_core.DatabaseRequest(), out, force), file=database, exams=exams)
        return self._serve(inputs, lambda runner, _: _core.query_database(runner, request))

    def export_database(
        self, database: Path, *, centre_on: str | None = None, out: Path | None = None, force: bool = False
    ) -> Outcome:
        """Returns the doses from each slice of a database as a table."""
        inputs = Inputs()
        request = inputs.request(_to(_core.DatabaseRequest(), out, force), file=database, centre_on=centre_on)
        return self._serve(inputs, lambda runner, _: _core.export_database(runner, request))

    def scanner_spectrum(
        self,
        scanner: Document | Outcome,
        *,
        kvp: Number | None = None,
        bowtie: str | None = None,
        filter: str | None = None,
        collimation: Number | None = None,
        out: Path | None = None,
        force: bool = False,
    ) -> Outcome:
        """Tabulates a scanner's beams as "spectrum", "beam_quality" and "profile"; see docs/commissioning.md."""
        inputs, request = Inputs(), _to(_core.ScannerRequest(), out, force)
        inputs.request(request, input=scanner, kvp=kvp, bowtie=bowtie, filter=filter, collimation=collimation)
        return self._serve(inputs, lambda runner, _: _core.scanner_spectrum(runner, request))

    def scanner_ctdi(
        self,
        scanner: Document | Outcome,
        *,
        kvp: Number | None = None,
        bowtie: str | None = None,
        filter: str | None = None,
        collimation: Number | None = None,
        phantom_cm: int | None = None,
        length: Number | None = None,
        histories: Number | None = None,
        seed: int | None = None,
        out: Path | None = None,
        force: bool = False,
    ) -> Outcome:
        """Simulates a scanner's CTDI in air and in the 16 and 32 cm phantoms; see docs/commissioning.md."""
        inputs, request = Inputs(), _to(_core.ScannerRequest(), out, force)
        inputs.request(request, input=scanner, kvp=kvp, bowtie=bowtie, filter=filter, collimation=collimation)
        inputs.request(request, phantom_cm=phantom_cm, length=length, histories=histories, seed=seed)
        return self._serve(inputs, lambda runner, control: _core.scanner_ctdi(runner, request, control))

    def scanner_fit(
        self,
        measurements: Document,
        *,
        histories: Number | None = None,
        seed: int | None = None,
        out: Path | None = None,
        force: bool = False,
    ) -> Outcome:
        """Fits a scanner to measurements; see docs/commissioning.md.

        The outcome may be given as a protocol's key `scanner`. `out` is a file for the scanner's YAML.
        """
        inputs, request = Inputs(), _to(_core.ScannerRequest(), out, force)
        inputs.request(request, input=measurements, histories=histories, seed=seed)
        fitted = self._worker.call(lambda runner, control: _core.scanner_fit(inputs.offered(runner), request, control))
        return Outcome(fitted, is_fit=True)

    def _serve(
        self, inputs: Inputs, work: Callable[[_core.Runner, _core.Control], _core.Outcome], must_succeed: bool = False
    ) -> Outcome:
        outcome = Outcome(self._worker.call(lambda runner, control: work(inputs.offered(runner), control)))
        if must_succeed and not outcome.is_success and self.is_root:
            warn(outcome.text.strip() or "not every case is done")
        return outcome


def _stored(folder: str, **results: Any) -> dict[str, Any]:
    """Saves each `Result` in the folder and returns its path instead, since comparisons are made of stored results."""
    for name, result in results.items():
        if isinstance(result, Result):
            results[name] = os.path.join(folder, name)
            result.save(results[name])
    return results
