"""The server's failure scenarios, at length and on both databases. A lost verdict or an error ends the run.

Arguments after the data directory select scenarios: kills, editors, full_disk, restarts.
"""

import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
from tests.postgres import PostgresServer, find_postgres_bin_directory
from tests.server import failure_scenarios
from tests.server.polling import wait_until
from tests.server.server_process import HEADWORDS, TeamServer

from benchmarks.measure import decompress_rows, report_metric, run_benchmark
from sensift.store.jobs import list_active_jobs

KILL_COUNT = 100
RESTART_COUNT = 10
EDITOR_COUNT = 20
MEAN_DELAY_SECONDS = 1  # between an editor's requests; much shorter than a real user's


def _list_europarl_files(data_directory: Path) -> list[Path]:
    return sorted((data_directory / "corpora" / "europarl11").glob("*.xz"))


def _extract_europarl_rows(data_directory: Path, directory: Path, rows: int) -> list[Path]:
    files = [
        file
        for file in _list_europarl_files(data_directory)
        if Path(file.stem).suffix in (".fr", ".en", ".de")
    ]
    return [decompress_rows(file, directory / str(rows), rows) for file in files]


def _create_store_url(directory: Path, postgres: PostgresServer | None) -> str:
    return postgres.create_database() if postgres else f"sqlite:///{directory}/store.db"


def measure_kills(data_directory: Path, directory: Path, postgres: PostgresServer | None, label: str) -> None:
    editions = [_extract_europarl_rows(data_directory, directory, rows) for rows in (3000, 3500)]
    with TeamServer(_create_store_url(directory, postgres), editions[0], directory, editors=3) as team:
        partial_write_count = failure_scenarios.run_kill_scenario(team, editions, KILL_COUNT)
        detail = f"of {len(team.acknowledged):,}; {partial_write_count} kills left a partial version"
        report_metric(
            f"{label}: verdicts lost in {KILL_COUNT} kills",
            len(team.find_lost_notes()),
            at_most=0,
            detail=detail,
        )


def measure_editor_latency(
    data_directory: Path, directory: Path, postgres: PostgresServer | None, label: str
) -> None:
    with TeamServer(
        _create_store_url(directory, postgres), _list_europarl_files(data_directory), directory, EDITOR_COUNT
    ) as team:
        with team.make_client() as client:
            for word in HEADWORDS:  # cache the analyses, so that both runs are comparable
                client.get(f"/corpora/work/words/{word}").raise_for_status()
        # Wait for the word-class job, which the server starts automatically.
        wait_until(lambda: not list_active_jobs(team.store), 600)
        idle_latencies = failure_scenarios.run_concurrent_editing(
            team, lambda: time.sleep(20), MEAN_DELAY_SECONDS
        )
        import_latencies = failure_scenarios.run_editing_during_import(
            team, _list_europarl_files(data_directory), MEAN_DELAY_SECONDS
        )
        idle_p95, import_p95 = (
            1000 * np.percentile(latencies, 95) for latencies in (idle_latencies, import_latencies)
        )
        detail = (
            f"{import_p95:.0f} ms of {len(import_latencies):,} requests, "
            f"against {idle_p95:.0f} ms of {len(idle_latencies):,}"
        )
        metric_name = f"{label}: 95th percentile of {EDITOR_COUNT} editors, during an import / without"
        report_metric(metric_name, import_p95 / idle_p95, at_most=5, detail=detail)


def measure_full_disk(
    data_directory: Path, directory: Path, postgres: PostgresServer | None, label: str
) -> None:
    files = _extract_europarl_rows(data_directory, directory, 3000)
    with failure_scenarios.mount_small_disk() as disk:
        if not disk:
            print(f"{label}: no full disk was tried, since mounting a small one needs root on Linux")
            return
        with (
            failure_scenarios.create_store_on_disk(disk, postgres) as url,
            TeamServer(url, files, directory) as team,
        ):
            failure_scenarios.run_full_disk_scenario(team, disk, files)
            report_metric(f"{label}: verdicts lost to a full disk", len(team.find_lost_notes()), at_most=0)


def measure_restarts(
    data_directory: Path, directory: Path, postgres: PostgresServer | None, label: str
) -> None:
    if postgres:  # SQLite runs inside the server, so the kills restart it
        with TeamServer(
            postgres.create_database(), _extract_europarl_rows(data_directory, directory, 3000), directory
        ) as team:
            rejected_count = failure_scenarios.run_database_restart_scenario(team, postgres, RESTART_COUNT)
            detail = f"of {len(team.acknowledged):,}; {rejected_count:,} more were refused with a message"
            report_metric(
                f"{label}: verdicts lost in {RESTART_COUNT} restarts",
                len(team.find_lost_notes()),
                at_most=0,
                detail=detail,
            )


def benchmark(data_directory: Path, scratch_directory: Path) -> None:
    scenarios = {
        "editors": measure_editor_latency,
        "full_disk": measure_full_disk,
        "restarts": measure_restarts,
        "kills": measure_kills,
    }
    selected_scenarios = [scenario for name, scenario in scenarios.items() if name in sys.argv[2:]]
    with closing(
        PostgresServer(find_postgres_bin_directory() or sys.exit("Postgres is not installed."))
    ) as postgres:
        for scenario in selected_scenarios or scenarios.values():
            for label, server in (("SQLite", None), ("Postgres", postgres)):
                scenario(data_directory, Path(mkdtemp(dir=scratch_directory)), server, label)


if __name__ == "__main__":
    run_benchmark(benchmark)
